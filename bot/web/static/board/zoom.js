// Magnifying the board inside its frame.

/** @import { Point } from "./types.js" */

const MOST = 3;
const DOUBLE_TAP = 2;

export class Zoom {
  scale = 1;
  /** @type {Point} As shares of the frame, so that they outlast a change of its size. */
  #shift = [0, 0];

  /**
   * @param {HTMLElement} frame
   * @param {HTMLElement} stage
   */
  constructor(frame, stage) {
    this.frame = frame;
    this.stage = stage;
  }

  /**
   * Bring what is under `from` to `to`, and magnify it by `factor`. Both are on the screen.
   * @param {Point} from
   * @param {Point} to
   * @param {number} [factor]
   * @param {boolean} [glide]
   */
  move(from, to, factor = 1, glide = false) {
    const { left, top, width } = this.frame.getBoundingClientRect();
    const scale = Math.max(1, Math.min(this.scale * factor, MOST));
    /** @type {(axis: 0 | 1, edge: number) => number} */
    const shifted = (axis, edge) => {
      const held = ((from[axis] - edge) / width - this.#shift[axis]) / this.scale;
      return Math.max(1 - scale, Math.min((to[axis] - edge) / width - held * scale, 0));
    };
    this.#shift = [shifted(0, left), shifted(1, top)];
    this.scale = scale;
    this.frame.classList.toggle("zoomed", scale > 1);
    this.stage.classList.toggle("gliding", glide);
    const [right, down] = this.#shift;
    this.stage.style.transform =
      scale > 1 ? `translate(${right * 100}%, ${down * 100}%) scale(${scale})` : "";
  }

  /** @param {Point} at */
  toggle(at) {
    this.move(at, at, this.scale > 1 ? 0 : DOUBLE_TAP, true);
  }

  reset() {
    this.move([0, 0], [0, 0], 0, true);
  }
}
