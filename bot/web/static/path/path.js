// `/path/GAME`: the lessons and the levels as a mountain, on which a tap starts any of them.

/** @import { Screen } from "../navigation.js" */
import { classes, h, render, svg } from "../dom.js";
import { figure, icon } from "../icons.js";
import { keep } from "../kept.js";
import { go, link } from "../navigation.js";
import { pageTitle, siteBar } from "../pages/site-bar.js";
import { postPatiently } from "../server.js";
import { site } from "../store.js";
import { setTitle } from "../tab.js";
import { t } from "../texts.js";
import { button, guarded } from "../widgets.js";
import { playLevel } from "./levels.js";

/**
 * @typedef {object} Step A lesson or a level.
 * @property {string} [lesson]
 * @property {string} [level]
 * @property {number} number
 * @property {string} name
 * @property {string} label Under it on the map.
 * @property {string} start
 * @property {boolean} done
 * @property {boolean} next
 * @property {[number, number]} at
 */

/**
 * @typedef {object} Climb From bot/web/path/api.py.
 * @property {string} title
 * @property {string} tally
 * @property {string} strength
 * @property {string} note
 * @property {[number, number]} size
 * @property {[string, string][]} scenery
 * @property {string[]} trail From each step to the next.
 * @property {Step[]} steps
 */

/** @param {string} game */
export async function open(game) {
  return new PathScreen(game, await postPatiently("path", { game }));
}

/** @implements {Screen} */
class PathScreen {
  element = h("div", { class: "site path" });

  /**
   * @param {string} game
   * @param {Climb} climb
   */
  constructor(game, climb) {
    this.game = game;
    this.climb = climb;
    // On a short screen the foothills are out of sight.
    requestAnimationFrame(() =>
      this.element.querySelector(".climber")?.parentElement?.scrollIntoView({ block: "nearest" }),
    );
  }

  redraw() {
    const { title, tally, strength, note, steps } = this.climb;
    const next = steps.find((step) => step.next);
    const games = site.games.map(({ name, title }) =>
      link(`/path/${name}`, { "aria-current": name === this.game ? "page" : null }, title),
    );
    const signedOut = t(
      "To play here, press Touch board under one of the bot's boards in Discord.",
    );
    setTitle(title);
    render(
      this.element,
      siteBar(pageTitle(t("Path"))),
      h(
        "main",
        {},
        h("nav", { class: "peaks", "aria-label": t("Game") }, games),
        next && button(next.start, () => this.#start(next), { kind: "primary large" }),
        this.#mountain(),
        h(
          "div",
          { class: "card stack logbook" },
          h("strong", {}, tally),
          strength && h("p", {}, strength),
          h("p", { class: "note" }, site.me || site.guests ? note : signedOut),
        ),
      ),
    );
  }

  #mountain() {
    const { title, size, scenery, trail, steps } = this.climb;
    const ways = trail.map((points, index) => {
      const [from, to] = [steps[index], steps[index + 1]];
      return svg("polyline", { points, class: from?.done && (to?.done || to?.next) && "walked" });
    });
    return h(
      "div",
      { class: "mountain" },
      svg(
        "svg",
        { viewBox: `0 0 ${size.join(" ")}`, preserveAspectRatio: "none", "aria-hidden": true },
        scenery.map(([name, points]) => svg("polygon", { class: name, points })),
        ways,
      ),
      h(
        "ol",
        { "aria-label": title },
        steps.map((step) => this.#stop(step, step === steps.at(-1))),
      ),
    );
  }

  /**
   * @param {Step} step
   * @param {boolean} isSummit
   */
  #stop(step, isSummit) {
    const [[x, y], [width, height]] = [step.at, this.climb.size];
    const name = step.done ? t("{name}: done", { name: step.name }) : step.name;
    return h(
      "li",
      {
        class: classes(step.lesson && "square", step.done && "done", isSummit && "summit"),
        style: `left:${(100 * x) / width}%;top:${(100 * y) / height}%`,
      },
      h(
        "button",
        {
          "aria-label": name,
          "aria-current": step.next ? "step" : null,
          title: name,
          onclick: guarded(() => this.#start(step)),
        },
        step.number,
        step.done && icon("tick"),
      ),
      isSummit && h("span", { class: "crown" }, figure("crown", 28)),
      step.next && h("span", { class: "climber" }, figure("pawn-1")),
      step.label && h("small", { "aria-hidden": true }, step.label),
    );
  }

  /** @param {Step} step */
  async #start({ lesson, level = "" }) {
    if (!lesson) return playLevel(this.game, level);
    keep(`lessons ${this.game}`, null);
    go(`/learn/${this.game}`, { hash: `#lesson=${lesson}` });
  }
}
