// The worker in a browser.

import load from "../dist/pentad.js";
import { serve } from "./serve.js";

/** @param {string} permit */
function isRevoked(permit) {
  try {
    const look = new XMLHttpRequest();
    look.open("GET", permit, false);
    look.send();
    return false;
  } catch {
    return true;
  }
}

const take = serve(load(), (message) => postMessage(message), isRevoked);
self.onmessage = ({ data }) => take(data);
