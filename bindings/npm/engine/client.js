// Turns the requests and events of the JSON interface into promises, over any transport.

/** @import { Answers, Progress } from "./types.js" */

/** @typedef {{id: number, action: string, target?: number, think?: boolean, move?: string}} Request */
/** @typedef {{id: number, final: boolean, error?: string}} Event */

/**
 * What takes requests to an engine, and what it reports to.
 * @typedef {{send(request: Request): void, close?(): void}} Transport
 * @typedef {{opened(): void, closed(): void, heard(event: Event): void}} Listener
 */

/** @typedef {{request: Request, hear(event: Event): void}} Pending */

/** Bad input or a failure, with its cause. */
export class PentadError extends Error {
  name = "PentadError";
}

export class Client {
  /** Whether the engine was lost, or has never been reached in spite of a try. */
  isLost = false;
  #isOpen = false;
  #count = 0;
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  #transport;
  #defaults;

  /**
   * @param {(listener: Listener) => Transport} connect
   * @param {() => void} changed Hears when the engine is lost or found.
   * @param {object} defaults Fields for every request.
   */
  constructor(connect, changed, defaults = {}) {
    this.#defaults = defaults;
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
      const request = { ...this.#defaults, ...fields, id, action, progress: Boolean(progress) };
      /** @param {unknown} reason */
      const giveUp = (reason) => {
        this.#pending.delete(id);
        this.#send({ id: ++this.#count, action: "stop", target: id });
        reject(reason);
      };
      const abort = () => giveUp(signal?.reason);
      /** @param {any} event Its fields depend on the action. */
      const hear = ({ id: _, final, error, ...answer }) => {
        if (final) {
          this.#pending.delete(id);
          signal?.removeEventListener("abort", abort);
          return error ? reject(new PentadError(error)) : resolve(answer);
        }
        try {
          progress?.(answer);
        } catch (error) {
          giveUp(error);
        }
      };
      this.#send(request);
      signal?.addEventListener("abort", abort);
      this.#pending.set(id, { request, hear });
    });
  }

  close() {
    this.#transport.close?.();
  }

  /** @param {Request} request */
  #send(request) {
    if (this.#isOpen) this.#transport.send(request);
  }
}
