// The transport to WebAssembly. One worker searches, and another answers all else meanwhile.

/** @import { Transport, Event, Listener, Request } from "./client.js" */

/**
 * What differs between Node and a browser. A busy worker reads no messages, so each request comes with a permit,
 * which the worker looks at as it searches. Revoking the permit stops the search.
 * @typedef {{postMessage(job: object): void, terminate(): unknown, ref?(): void, unref?(): void}} Thread
 * @typedef {object} Host
 * @property {(hear: (message: any) => void, fail: () => void) => Thread} spawn
 * @property {() => any} grant
 * @property {(permit: any) => void} revoke
 */

const SEARCHES = new Set(["analyse", "hint", "prove", "puzzles", "review", "solve"]);

/** @type {(request: Request) => boolean} */
const isSearch = ({ think, move, action }) => think || move !== undefined || SEARCHES.has(action);

/**
 * JSON would write null, and the search would take its default.
 * @type {(name: string, value: unknown) => unknown}
 */
function finite(name, value) {
  if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError(`${name} is ${value}`);
  return value;
}

/** A worker, which is started when it is first needed, and the jobs that it has not finished. */
class Lane {
  /** @type {Map<number, {line: string, permit: unknown, isSearch: boolean}>} */
  #unfinished = new Map();
  /** @type {Thread | undefined} */
  #worker;
  #host;
  #listener;

  /**
   * @param {Host} host
   * @param {Listener} listener
   */
  constructor(host, listener) {
    this.#host = host;
    this.#listener = listener;
  }

  /** @param {Request} request */
  send(request) {
    const job = { line: JSON.stringify(request, finite), permit: this.#host.grant(), isSearch: isSearch(request) };
    this.#unfinished.set(request.id, job);
    this.#post(job);
  }

  /** @param {number} id */
  stop(id) {
    const job = this.#unfinished.get(id);
    if (job) this.#host.revoke(job.permit);
  }

  close() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  /** @param {object} job */
  #post(job) {
    this.#worker ??= this.#host.spawn(
      (message) => (typeof message === "string" ? this.#hear(JSON.parse(message)) : this.#restart(message.failure)),
      () => this.#listener.closed(),
    );
    this.#worker.ref?.();
    this.#worker.postMessage(job);
  }

  /**
   * It is of the oldest job, though one that could not be read has no id.
   * @param {Omit<Event, "id">} event
   */
  #hear(event) {
    const [id = 0] = this.#unfinished.keys();
    if (event.final) {
      this.stop(id);
      this.#unfinished.delete(id);
      if (this.#unfinished.size === 0) this.#worker?.unref?.();
    }
    this.#listener.heard({ ...event, id });
  }

  /**
   * WebAssembly cannot go on after a panic. The oldest job fails, and a new worker takes the others.
   * @param {string} failure
   */
  #restart(failure) {
    this.close();
    for (const job of [...this.#unfinished.values()].slice(1)) this.#post(job);
    this.#hear({ final: true, error: `the engine failed: ${failure}` });
  }
}

/** @type {(host: Host, listener: Listener) => Transport} */
export function connectWorkers(host, listener) {
  const [rules, searches] = [new Lane(host, listener), new Lane(host, listener)];
  queueMicrotask(listener.opened);
  return {
    send(request) {
      if (request.action === "stop") searches.stop(request.target ?? 0);
      else (isSearch(request) ? searches : rules).send(request);
    },
    close() {
      rules.close();
      searches.close();
    },
  };
}
