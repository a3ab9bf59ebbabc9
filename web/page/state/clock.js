// A game clock with an increment. It counts by player, since an opening rule may exchange the colours.

export class Clock {
  /** @type {number | null} */
  running = null;
  #since = 0;
  #left;

  /**
   * @param {string} control Minutes and seconds of increment, such as `5+3`.
   * @param {number[]} [left] Each player's milliseconds.
   */
  constructor(control, left) {
    const [minutes = 0, seconds = 0] = control.split("+").map(Number);
    this.incrementMs = seconds * 1000;
    this.#left = left ?? [minutes * 60_000, minutes * 60_000];
  }

  /** Each player's milliseconds. */
  get left() {
    const spent = performance.now() - this.#since;
    return this.#left.map((ms, player) => Math.max(0, player === this.running ? ms - spent : ms));
  }

  /** @param {number | null} player Null stops both. */
  run(player) {
    [this.#left, this.running, this.#since] = [this.left, player, performance.now()];
  }

  /** Ends the running player's turn, which earns the increment. */
  press() {
    const mover = this.running;
    this.run(null);
    this.#left = this.#left.map((ms, player) => (player === mover ? ms + this.incrementMs : ms));
  }
}
