// Agrees with the other tabs on who runs a game's clock and engine. That is the tab in which the game was last
// shown or touched. When that tab lets go, another one in sight takes over.

/** @import { Context } from "./context.js" */
/** @import { Match } from "./match.js" */

export class Driving {
  #channel = new BroadcastChannel("pentad driving");
  /** @type {Match | null} */
  #shown = null;
  /** When this tab last claimed the game, so that of two claims that cross, the later holds. */
  #claimed = 0;
  #context;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    this.#channel.onmessage = ({ data: { id, claimed } }) => {
      if (!this.#shown) return;
      if (id === null && document.hidden) this.#drive(this.#shown, 0);
      if (id !== this.#shown.document.id) return;
      if (claimed > this.#claimed) this.#drive(this.#shown, 0);
      else if (!claimed && !document.hidden) this.claim();
    };
  }

  /** @param {Match | null} match The game that this tab shows. */
  show(match) {
    const [old, wasDriving] = [this.#shown, this.#claimed > 0];
    if (match === old) return;
    this.#shown = match;
    if (old) this.#drive(old, 0);
    if (old && wasDriving) this.#channel.postMessage({ id: old.document.id, claimed: 0 });
    this.claim();
  }

  claim() {
    // Work in this tab stops the clock of a tab that is out of sight, as another mode would.
    if (!this.#shown) this.#channel.postMessage({ id: null });
    if (!this.#shown || this.#claimed) return;
    this.#drive(this.#shown, this.#context.store.now());
    this.#channel.postMessage({ id: this.#shown.document.id, claimed: this.#claimed });
  }

  /**
   * @param {Match} match
   * @param {number} claimed
   */
  #drive(match, claimed) {
    this.#claimed = claimed;
    this.#context.attempt(match.drive(claimed > 0));
  }
}
