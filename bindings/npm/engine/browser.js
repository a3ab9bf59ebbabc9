// The package in a browser.

/** @import { Listener, Transport } from "./client.js" */
/** @import { Host } from "./workers.js" */

import { engineClass } from "./engine.js";
import { connectWorkers } from "./workers.js";

export { PentadError } from "./client.js";

/** @type {Host} */
const host = {
  spawn(hear, fail) {
    const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
    return Object.assign(worker, { onmessage: (/** @type {MessageEvent} */ { data }) => hear(data), onerror: fail });
  },
  // Shared memory needs special headers. So a permit is the address of an empty blob, which the worker looks up.
  grant: () => URL.createObjectURL(new Blob()),
  revoke: (permit) => URL.revokeObjectURL(permit),
};

/** @type {(listener: Listener) => Transport} */
export const connect = (listener) => connectWorkers(host, listener);

export const Engine = engineClass(connect);
