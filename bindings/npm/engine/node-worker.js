// The worker in Node.

import { readFile } from "node:fs/promises";
import { parentPort } from "node:worker_threads";
import load from "../dist/pentad.js";
import { serve } from "./serve.js";

const loading = load({ module_or_path: readFile(new URL("../dist/pentad_bg.wasm", import.meta.url)) });
const post = (/** @type {unknown} */ message) => parentPort?.postMessage(message);
parentPort?.on(
  "message",
  serve(loading, post, (permit) => Boolean(Atomics.load(permit, 0))),
);
