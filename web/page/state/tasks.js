// Two ways to keep overlapping work in order.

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
