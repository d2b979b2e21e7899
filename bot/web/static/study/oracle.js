// Asks the server about the position that is looked at, and about none that was only passed.

/** @import { Branch } from "./tree.js" */
import { Refused, postPatiently } from "../server.js";
import { tryToBeSomeone } from "./stage.js";

const SETTLE_MILLISECONDS = 180;

export class Oracle {
  /** Why there are no best moves for the position, if there are none. */
  refusal = "";
  /** @type {Branch | null} */ #wanted = null;
  #isSearching = false;
  #timer = 0;
  /** @type {Promise<void> | undefined} */ #greeting;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.redraw = redraw;
  }

  /**
   * @param {Branch | null} branch
   * @param {boolean} [atOnce] After a move. Someone who steps through a game needs a pause.
   */
  lookAt(branch, atOnce = false) {
    [this.#wanted, this.refusal] = [branch, ""];
    clearTimeout(this.#timer);
    if (branch) this.#timer = setTimeout(() => this.#ask(branch), atOnce ? 0 : SETTLE_MILLISECONDS);
  }

  /** @param {Branch} branch */
  async #ask(branch) {
    await this.#explained(branch, async () => {
      branch.details ??= await postPatiently("analysis/position", { record: branch.record });
      branch.position = { ...(branch.details?.position ?? branch.position), legal: [] };
    });
    // The coach takes one question at a time, so the latest waits for the one under way.
    if (this.#isSearching) return;
    this.#isSearching = true;
    await (this.#greeting ??= tryToBeSomeone());
    for (
      let next = this.#wanted;
      next?.details && !next.best && !this.refusal;
      next = this.#wanted
    ) {
      const asked = next;
      await this.#explained(asked, async () => {
        asked.best = (await postPatiently("analysis/best", { record: asked.record })).lines;
      });
    }
    this.#isSearching = false;
  }

  /**
   * @param {Branch} branch
   * @param {() => Promise<void>} work
   */
  async #explained(branch, work) {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (branch === this.#wanted) this.refusal = error.message;
    }
    if (this.#wanted) this.redraw();
  }
}
