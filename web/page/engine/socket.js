// The transport under `pentad web`: a WebSocket that reconnects.

/** @import { Transport, Listener } from "./client.js" */

const RETRY_MS = 1000;

/** @type {(listener: Listener) => Transport} */
export function connectSocket(listener) {
  let socket = open();

  function open() {
    const opening = new WebSocket(`ws://${location.host}/api`);
    opening.onopen = () => listener.opened();
    opening.onmessage = ({ data }) => listener.heard(JSON.parse(data));
    opening.onclose = () => {
      listener.closed();
      setTimeout(() => {
        socket = open();
      }, RETRY_MS);
    };
    return opening;
  }

  return { send: (request) => socket.send(JSON.stringify(request)) };
}
