// The transport of the static site. One worker searches, and another answers all else meanwhile.

/** @import { Transport, Event, Listener, Request } from "./client.js" */

const SEARCHES = new Set(["analyse", "hint", "prove", "puzzles", "review", "solve"]);

/** @type {(request: Request) => boolean} */
const isSearch = ({ think, move, action }) => think || move !== undefined || SEARCHES.has(action);

/** A worker, and the requests that it has not finished. */
class Lane {
  /**
   * A busy worker reads no messages, and shared memory needs special headers. So each request comes with the
   * address of an empty blob, which the worker looks up as it searches. Revoking the address stops the search.
   * @type {Map<number, {request: Request, permit: string}>}
   */
  #unfinished = new Map();
  #listener;
  #worker;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#worker = this.#start();
  }

  #start() {
    const worker = new Worker("worker.js", { type: "module" });
    worker.onerror = () => this.#listener.closed();
    worker.onmessage = ({ data }) => {
      if (typeof data === "string") this.#hear(JSON.parse(data));
      else this.#restart(data.failure);
    };
    return worker;
  }

  /** @param {Request} request */
  send(request) {
    const permit = URL.createObjectURL(new Blob());
    this.#unfinished.set(request.id, { request, permit });
    this.#post({ request, permit });
  }

  /** @param {{request: Request, permit: string}} job */
  #post({ request, permit }) {
    this.#worker.postMessage({ line: JSON.stringify(request), permit, isSearch: isSearch(request) });
  }

  /** @param {number} id */
  stop(id) {
    URL.revokeObjectURL(this.#unfinished.get(id)?.permit ?? "");
  }

  /** @param {Event} event */
  #hear(event) {
    if (event.final) {
      this.stop(event.id);
      this.#unfinished.delete(event.id);
    }
    this.#listener.heard(event);
  }

  /**
   * WebAssembly cannot go on after a panic. The oldest request fails, and a new worker takes the others.
   * @param {string} failure
   */
  #restart(failure) {
    this.#worker.terminate();
    this.#worker = this.#start();
    const [oldest, ...others] = this.#unfinished.values();
    for (const job of others) this.#post(job);
    if (oldest) this.#hear({ id: oldest.request.id, final: true, error: `the engine failed: ${failure}` });
  }
}

/** @type {(listener: Listener) => Transport} */
export function connectWorkers(listener) {
  /** @type {Lane | undefined} */
  let rules;
  const searches = new Lane(listener);
  queueMicrotask(listener.opened);
  return {
    send(request) {
      if (request.target) searches.stop(request.target);
      else if (isSearch(request)) searches.send(request);
      else {
        // An engine for long work never needs this one.
        rules ??= new Lane(listener);
        rules.send(request);
      }
    },
  };
}
