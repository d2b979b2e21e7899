// Tells drags, long presses, pans and pinches apart. A tap is left to the browser's own click, so
// that a finger, a mouse, a keyboard and a screen reader all press the same buttons.

/** @import { Point } from "./types.js" */
/** @import { Zoom } from "./zoom.js" */

/**
 * Points are on the screen.
 * @typedef {object} Hands
 * @property {(at: Point) => boolean} grab Whether something is there to drag.
 * @property {(at: Point) => boolean} hold
 * @property {(at: Point) => void} drag
 * @property {(at: Point | null) => void} drop
 */

const DRAG_PIXELS = 7;
/** Browsers still count a touch that has strayed less than this as a tap. */
const TAP_PIXELS = 15;
const HOLD_MILLISECONDS = 380;

export class Gestures {
  /** @type {Map<number, Point>} */ #pointers = new Map();
  /** @type {"pressed" | "dragging" | "panning"} */ #mode = "pressed";
  /** @type {Point} */ #start = [0, 0];
  /** @type {Hands["grab"]} */ #grab;
  /** @type {AbortController | null} */ #listening = null;
  /** How far above a finger its load is carried, to be seen. */ #lift = 0;
  #timer = 0;
  #wasTap = true;

  /**
   * @param {HTMLElement} frame
   * @param {Zoom} zoom
   * @param {Hands} hands
   */
  constructor(frame, zoom, hands) {
    this.zoom = zoom;
    this.hands = hands;
    this.#grab = hands.grab;
    frame.addEventListener("pointerdown", (event) => {
      if (!this.begin(event, hands.grab)) return;
      this.#timer = window.setTimeout(() => {
        if (hands.hold(this.#start)) [this.#mode, this.#wasTap] = ["dragging", false];
      }, HOLD_MILLISECONDS);
    });
    frame.addEventListener("contextmenu", (event) => event.preventDefault());
    this.guard(frame);
  }

  get isBusy() {
    return this.#pointers.size > 0;
  }

  /**
   * Keep the click that ends a drag from pressing a button in there.
   * @param {HTMLElement} element
   */
  guard(element) {
    element.addEventListener("pointerdown", () => (this.#wasTap ||= !this.isBusy), true);
    element.addEventListener(
      "click",
      (event) => {
        if (event.detail && !this.#wasTap) event.stopPropagation();
        this.#wasTap = true;
      },
      true,
    );
  }

  /**
   * Follow a pointer that has just gone down. Returns whether it is the only one.
   * @param {PointerEvent} event
   * @param {Hands["grab"]} grab
   * @param {number} [lift]
   */
  begin(event, grab, lift = 0) {
    if (event.button) return false;
    // The end of an earlier gesture can go unheard, as when the phone locks.
    if (event.isPrimary && this.isBusy) this.#finish(null);
    clearTimeout(this.#timer);
    this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    if (this.#pointers.size > 1) {
      if (this.#mode === "dragging") this.hands.drop(null);
      [this.#mode, this.#wasTap] = ["panning", false];
      return false;
    }
    [this.#mode, this.#grab, this.#lift, this.#wasTap] = ["pressed", grab, lift, true];
    this.#start = [event.clientX, event.clientY];
    const { signal } = (this.#listening = new AbortController());
    addEventListener("pointermove", (moved) => this.#move(moved), { signal });
    addEventListener("pointerup", (lifted) => this.#end(lifted), { signal });
    addEventListener("pointercancel", (lost) => this.#end(lost), { signal });
    return true;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    /** @type {Point} */
    const at = [event.clientX, event.clientY];
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, at);
    const strayed = distance(at, this.#start);
    if (this.#mode === "pressed" && strayed > DRAG_PIXELS) {
      clearTimeout(this.#timer);
      this.#mode = this.#grab(this.#start) ? "dragging" : "panning";
    }
    if (this.#mode === "dragging") {
      this.#wasTap = false;
      this.hands.drag([at[0], at[1] - this.#lift]);
    } else if (other) {
      const factor = distance(at, other) / (distance(before, other) || 1);
      this.zoom.move(midway(before, other), midway(at, other), factor);
    } else if (this.#mode === "panning") {
      this.#wasTap &&= this.zoom.scale === 1 && strayed < TAP_PIXELS;
      this.zoom.move(before, at);
    }
  }

  /** @param {PointerEvent} event */
  #end(event) {
    if (!this.#pointers.delete(event.pointerId) || this.isBusy) return;
    this.#finish(event.type === "pointerup" ? [event.clientX, event.clientY - this.#lift] : null);
  }

  /** @param {Point | null} at */
  #finish(at) {
    clearTimeout(this.#timer);
    this.#listening?.abort();
    this.#pointers.clear();
    if (this.#mode === "dragging") this.hands.drop(at);
    this.#mode = "pressed";
  }
}

/** @type {(one: Point, other: Point) => number} */
export const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** @type {(one: Point, other: Point) => Point} */
const midway = (one, other) => [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
