// The package's `Engine`. index.d.ts has its types.

/** @import { Listener, Transport } from "./client.js" */
/** @import { Options } from "./index.js" */
/** @import { Answers } from "./types.js" */

import { Client } from "./client.js";

/** @type {(keyof Answers)[]} */
const ACTIONS = [
  "about",
  "position",
  "play",
  "hint",
  "analyse",
  "evaluate",
  "review",
  "solve",
  "prove",
  "puzzles",
  "judge",
  "read",
  "write",
];

/**
 * The class for one kind of worker.
 * @param {(listener: Listener) => Transport} connect
 */
export function engineClass(connect) {
  class Engine {
    #life = new AbortController();
    #client = new Client(connect, () => {
      if (this.#client.isLost) this.#life.abort(new Error("Pentad's worker could not be loaded"));
    });

    static async create() {
      const engine = new Engine();
      await engine.request("about");
      return engine;
    }

    /**
     * @param {keyof Answers} action
     * @param {object} fields
     * @param {Options<any>} options
     */
    async request(action, fields = {}, { signal, onProgress } = {}) {
      if (typeof fields !== "object" || Array.isArray(fields)) throw new TypeError("a request's fields are an object");
      if (!ACTIONS.includes(action)) throw new TypeError(`the actions are ${ACTIONS.join(", ")}`);
      if (onProgress && typeof onProgress !== "function") throw new TypeError("onProgress must be a function");
      return this.#client.ask(
        action,
        fields,
        AbortSignal.any([this.#life.signal, ...(signal ? [signal] : [])]),
        onProgress,
      );
    }

    close() {
      this.#life.abort(new Error("the engine is closed"));
      this.#client.close();
    }
  }
  for (const action of ACTIONS) {
    /** @type {(this: Engine, fields?: object, options?: Options<any>) => Promise<unknown>} */
    const method = function (fields, options) {
      return this.request(action, fields, options);
    };
    Object.assign(Engine.prototype, { [action]: method });
  }
  return Engine;
}
