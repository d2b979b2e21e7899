// A list of moves to step through.

import { classes, h, render } from "../dom.js";
import { t } from "../texts.js";

export const SIGNS = { blunder: "??", mistake: "?", inaccuracy: "?!" };

export class MoveList {
  element = h("ol", { class: "moves" });
  #scrolledTo = "";

  /** @param {(ply: number) => unknown} look Shows the position after that many moves. */
  constructor(look) {
    this.look = look;
    new ResizeObserver(() => this.#scroll()).observe(this.element);
  }

  /**
   * @param {string[]} moves
   * @param {number[]} movers The seat that played each.
   * @param {number} ply
   * @param {({grade: string, name: string} | undefined)[]} [marks] For the mistakes among them.
   */
  show(moves, movers, ply, marks = []) {
    this.element.setAttribute("aria-label", t("Moves"));
    this.element.style.setProperty("--columns", Math.max(...movers) === 3 ? "3" : "2");
    const items = moves.map((move, index) => {
      const isShown = index + 1 === ply;
      const attributes = {
        class: classes(`seat-${movers[index]}`),
        "aria-current": isShown,
        tabindex: isShown || (!ply && !index) ? 0 : -1,
        onclick: () => this.look(index + 1),
      };
      const { grade, name } = marks[index] ?? {};
      const sign = SIGNS[/** @type {keyof typeof SIGNS} */ (grade)];
      const mark =
        sign && h("b", { class: `mark ${grade}`, role: "img", "aria-label": name }, sign);
      return h("li", {}, h("button", attributes, h("small", {}, index + 1), " ", move, mark));
    });
    render(this.element, items);
    if (this.#scrolledTo === (this.#scrolledTo = `${ply} ${moves.length}`)) return;
    this.#scroll();
  }

  /** Not scrollIntoView, which would move the whole page too. */
  #scroll() {
    const item = this.element.querySelector('[tabindex="0"]')?.parentElement;
    const { clientWidth, clientHeight } = this.element;
    if (item)
      this.element.scrollTo(
        item.offsetLeft - clientWidth / 2 + item.offsetWidth / 2,
        item.offsetTop - clientHeight / 2,
      );
  }
}
