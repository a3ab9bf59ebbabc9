// Keeps one document up to date in the store.

/** @import { Context } from "./context.js" */
/** @import { Header, Label } from "./store.js" */

export class Autosave {
  #context;
  #describe;
  #isStale = false;
  /** @type {Promise<void> | null} */
  #writing = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {Context} context
   * @param {Header | null} header Null until the document is first written.
   * @param {() => {label: Label, body: object}} describe
   */
  constructor(context, header, describe) {
    this.#context = context;
    this.header = header;
    this.#describe = describe;
  }

  /** Whether it has been written, or is about to be. */
  get isSaved() {
    return this.header !== null || this.#isStale || this.#writing !== null;
  }

  /** Writes the document, after a quiet spell if one is given. */
  save(quietMs = 0) {
    this.#isStale = true;
    clearTimeout(this.#timer);
    if (quietMs > 0) this.#timer = setTimeout(() => this.flush(), quietMs);
    else this.flush();
  }

  /** Writes any change at once. */
  flush() {
    if (this.#isStale && !this.#writing) {
      this.#writing = this.#write().finally(() => {
        this.#writing = null;
      });
      this.#context.attempt(this.#writing);
    }
  }

  async #write() {
    while (this.#isStale) {
      this.#isStale = false;
      const [base, { label, body }] = [this.header, this.#describe()];
      this.header = await this.#context.store.write(base, label, body);
      if (base && base.id !== this.header.id) {
        this.#context.tell("Another tab has changed this too, so this tab goes on with a copy. Both are in Games.");
      }
    }
  }
}
