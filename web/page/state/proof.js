// A search for a proof of one position. It goes on while the user looks at others.

/** @import { ProofResult, ProofSearch, Side } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Study } from "./study.js" */

import { sideName } from "./words.js";

const PROVING_SECONDS = 3600;

export class Proof {
  /** @type {(ProofSearch & Partial<ProofResult>) | null} */
  found = null;
  isRunning = true;
  #controller = new AbortController();

  /**
   * @param {Study} study
   * @param {Side} side Who is to win.
   */
  constructor(study, side) {
    this.side = side;
    this.document = study.document;
    this.node = study.node;
    this.line = study.line;
  }

  /** @param {Study} study */
  isOf(study) {
    return JSON.stringify(study.line) === JSON.stringify(this.line);
  }

  get title() {
    const moves = this.line.nodes.flatMap(({ point }) => point ?? []).join(" ");
    return `Proof that ${sideName(this.line, this.side).toLowerCase()} wins${moves && ` after ${moves}`}`;
  }

  /** @param {Context} context */
  async run({ helper, changed }) {
    const request = { tree: this.line, side: this.side, time: PROVING_SECONDS };
    try {
      this.found = await helper("proof").ask("prove", request, this.#controller.signal, (found) => {
        this.found = found;
        changed();
      });
    } finally {
      this.isRunning = false;
    }
  }

  stop() {
    this.#controller.abort();
  }
}
