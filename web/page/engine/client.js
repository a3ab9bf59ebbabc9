// Turns the requests and events of the JSON interface into promises, over any transport.

/** @import { Answers, Progress } from "./types.js" */

/** @typedef {{id: number, action: string, target?: number, think?: boolean, move?: string}} Request */
/** @typedef {{id: number, final: boolean, error?: string}} Event */

/**
 * What takes requests to an engine, and what it reports to.
 * @typedef {{send(request: Request): void}} Transport
 * @typedef {{opened(): void, closed(): void, heard(event: Event): void}} Listener
 */

/** @typedef {{request: Request, hear(event: Event): void}} Pending */

export class Client {
  /** Whether the engine was lost, or has never been reached in spite of a try. */
  isLost = false;
  #isOpen = false;
  #count = 0;
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  #transport;

  /**
   * @param {(listener: Listener) => Transport} connect
   * @param {() => void} changed Hears when the engine is lost or found.
   */
  constructor(connect, changed) {
    this.#transport = connect({
      // No request depends on an earlier one, so those that had no answer are simply sent again.
      opened: () => {
        [this.#isOpen, this.isLost] = [true, false];
        for (const { request } of this.#pending.values()) this.#transport.send(request);
        changed();
      },
      closed: () => {
        [this.#isOpen, this.isLost] = [false, true];
        changed();
      },
      heard: (event) => this.#pending.get(event.id)?.hear(event),
    });
  }

  /**
   * An abort rejects at once, and stops the search.
   * @template {keyof Answers} Action
   * @param {Action} action
   * @param {object} fields
   * @param {AbortSignal} [signal]
   * @param {(event: Progress[Action & keyof Progress]) => void} [progress]
   * @returns {Promise<Answers[Action]>}
   */
  ask(action, fields, signal, progress) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const id = ++this.#count;
      const request = { id, action, first_row: "bottom", progress: Boolean(progress), ...fields };
      const abort = () => {
        this.#pending.delete(id);
        this.#send({ id: ++this.#count, action: "stop", target: id });
        reject(signal?.reason);
      };
      /** @param {any} event Its fields depend on the action. */
      const hear = (event) => {
        if (!event.final) return progress?.(event);
        this.#pending.delete(id);
        signal?.removeEventListener("abort", abort);
        if (event.error) reject(new Error(event.error));
        else resolve(event);
      };
      signal?.addEventListener("abort", abort);
      this.#pending.set(id, { request, hear });
      this.#send(request);
    });
  }

  /** @param {Request} request */
  #send(request) {
    if (this.#isOpen) this.#transport.send(request);
  }
}

/** Work of which only the newest matters. */
export class Latest {
  #controller = new AbortController();

  /** Aborts the work under way, and gives the signal for the next. */
  renew() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}

/** Work that must be done in order, such as clicks that come faster than their answers. */
export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /** @type {<T>(work: () => Promise<T>) => Promise<T>} */
  run = (work) => {
    const done = this.#last.then(work);
    this.#last = done.catch(() => {});
    return done;
  };
}
