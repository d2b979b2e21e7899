// The frame that every kind of study shares: a board with words above it and buttons below.

/** @import { Pick } from "../board/board.js" */
/** @import { Looks, Position } from "../board/types.js" */
/** @import { Child } from "../dom.js" */
import { Board } from "../board/board.js";
import { classes, h, render } from "../dom.js";
import { figure, icon } from "../icons.js";
import { topBar } from "../pages/parts.js";
import { patiently } from "../server.js";
import { beSomeone } from "../session.js";
import { chosenLooks } from "../settings.js";
import { site } from "../store.js";
import { setTitle } from "../tab.js";
import { colourName, t } from "../texts.js";
import { complain } from "../widgets.js";

/**
 * @typedef {object} Scene
 * @property {string} title
 * @property {string[]} terms
 * @property {Position} position
 * @property {Looks} [looks]
 * @property {HTMLElement | false} [back] A button in the place of Home.
 * @property {HTMLElement} [tabs] Under the title.
 * @property {HTMLElement} [aside] Beside the title.
 * @property {Child} [above]
 * @property {Child} [below]
 * @property {Child} [tools]
 */

export class Stage {
  #bar = h("header", { class: "bar" });
  #above = h("div", { class: "far above" });
  #below = h("div", { class: "ending below" });
  #tools = h("div", { class: "tools" });
  #leaving = new AbortController();

  /**
   * @param {"viewer" | "editor" | "puzzle" | "lesson"} kind For the room that it takes.
   * @param {(move: string) => void} onMove
   * @param {{moves?: HTMLElement, pick?: Pick}} [parts]
   */
  constructor(kind, onMove, { moves, pick } = {}) {
    this.board = new Board(onMove, pick);
    const { element, controls } = this.board;
    const parts = [this.#above, element, controls, this.#below, moves, this.#tools];
    this.main = h("main", { class: `play study ${kind}` }, parts);
    this.element = h(
      "div",
      { class: classes("match framed", kind === "viewer" && "with-tools tabbed") },
      this.#bar,
      this.main,
    );
  }

  get isLeft() {
    return this.#leaving.signal.aborted;
  }

  leave() {
    this.#leaving.abort();
  }

  /** @param {(plies: number) => void} step For the arrow keys, wherever the board has no use for them. */
  onStep(step) {
    const press = (/** @type {KeyboardEvent} */ event) => {
      const plies = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
      const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
      if (!plies || isTaken || !this.element.isConnected) return;
      if (document.querySelector("dialog[open]")) return;
      event.preventDefault();
      step(plies);
    };
    addEventListener("keydown", press, { signal: this.#leaving.signal });
  }

  /** @param {Scene} scene */
  show({ title, terms, position, looks, back, tabs, aside, above, below, tools }) {
    if (this.isLeft) return;
    setTitle(title);
    const [home, titles, settings] = topBar(title, terms);
    if (tabs) titles?.append(tabs);
    render(this.#bar, back || home, titles, aside, settings);
    this.board.show(position, { ...chosenLooks(), confirmMoves: false, ...looks });
    this.main.classList.toggle("idle", !position.legal.length && !looks?.status);
    render(this.#above, above);
    render(this.#below, below);
    render(this.#tools, tools);
  }
}

/**
 * @param {string} title
 * @param {string} words
 * @param {string} [kind]
 */
export function heading(title, words, kind = "") {
  return h(
    "div",
    { class: `task ${kind}`, role: "status", tabindex: 0 },
    title && h("h2", {}, title),
    words && h("p", {}, words),
  );
}

/** @param {Position} position Each seat's squares, or its steps to go and its fences. */
export function standings({ scores, stock, standings: words }) {
  const counts = scores.map((score, index) =>
    h(
      "li",
      { class: `seat-${index + 1}`, title: words[index] },
      h("span", { class: "unseen" }, `${colourName(index + 1)}: ${words[index]}`),
      h("b", { "aria-hidden": true }, stock ? icon("flag") : figure(`pawn-${index + 1}`), score),
      stock && h("b", { class: "stock", "aria-hidden": true }, stock[index]),
    ),
  );
  return h("ul", { class: "stocks", "aria-label": t("Score") }, counts);
}

/** The coach answers only someone. Where there are no guests, a visitor can still look. */
export async function tryToBeSomeone() {
  if (site.guests) await patiently(() => beSomeone("")).catch(complain);
}
