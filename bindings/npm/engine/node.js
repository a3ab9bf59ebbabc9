// The package in Node.

/** @import { Host } from "./workers.js" */

import { Worker } from "node:worker_threads";
import { engineClass } from "./engine.js";
import { connectWorkers } from "./workers.js";

export { PentadError } from "./client.js";

/** @type {Host} */
const host = {
  // The main program's flags, such as --input-type, would not suit the worker.
  spawn: (hear, fail) =>
    new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] }).on("message", hear).on("error", fail),
  grant: () => new Int32Array(new SharedArrayBuffer(4)),
  revoke: (permit) => Atomics.store(permit, 0, 1),
};

export const Engine = engineClass((listener) => connectWorkers(host, listener));
