// The puzzle rush. The server keeps the score and the time, so a reload loses nothing.

/** @import { Position } from "../board/types.js" */
/** @import { Screen } from "../navigation.js" */
import { turnsFor } from "../board/geometry.js";
import { after } from "../board/notation.js";
import { classes, h, render } from "../dom.js";
import { link } from "../navigation.js";
import { topBar } from "../pages/parts.js";
import { postPatiently } from "../server.js";
import { sound } from "../sound.js";
import { stopwatch } from "../stopwatch.js";
import { setTitle } from "../tab.js";
import { t } from "../texts.js";
import { button, complain } from "../widgets.js";
import { Stage, standings, heading, tryToBeSomeone } from "./stage.js";

/**
 * From bot/web/coach/rush.py.
 * @typedef {{name: string, rows: {place: number, name: string, score: number, you: boolean}[]}} Table
 * @typedef {object} Rush
 * @property {string[]} terms
 * @property {number} turn
 * @property {number} score
 * @property {string} title
 * @property {string} note
 * @property {{seconds: number, lives: number, wasRight: boolean | null, solver: number, position: Position}} [running]
 * @property {{missed: string[], isBest: boolean, tables: Table[]}} [ended]
 */

const TICK_MILLISECONDS = 250;
const HURRY_SECONDS = 10;
// The second half of a double tap must not answer, or skip, the next puzzle.
const LINGER_MILLISECONDS = 350;

/** @param {string} game */
export async function open(game) {
  await tryToBeSomeone();
  return new RushScreen(game, await postPatiently("rush", { game }));
}

/** @implements {Screen} */
class RushScreen {
  #stage = new Stage("puzzle", (move) => this.#answer(move));
  #clock = h("span", { role: "timer" });
  #ticking = setInterval(() => this.#tick(), TICK_MILLISECONDS);
  #since = stopwatch();
  /** @type {Position | null} After the player's move, until the next puzzle comes. */ #played =
    null;
  #isAsking = false;
  #wasRefused = false;
  element = h("div", { class: "rush" });

  /**
   * @param {string} game
   * @param {Rush} rush
   */
  constructor(game, rush) {
    this.game = game;
    this.rush = rush;
  }

  leave() {
    clearInterval(this.#ticking);
    this.#stage.leave();
  }

  redraw() {
    const { running, ended, title, note, terms, score } = this.rush;
    if (this.#stage.isLeft) return;
    if (ended) return this.element.replaceChildren(this.#result(ended));
    if (!running) return;
    if (!this.element.contains(this.#stage.element))
      this.element.replaceChildren(this.#stage.element);
    const position = this.#played ?? running.position;
    const mood = running.wasRight === null ? "" : running.wasRight ? "right" : "wrong";
    const lives = h(
      "span",
      { class: "lives", role: "img", "aria-label": `${t("Misses left")} ${running.lives}` },
      "♥".repeat(running.lives),
    );
    const skip = button(t("Skip (a miss)"), () => this.#answer(""), { kind: "quiet" });
    this.#stage.show({
      title: t("Puzzle rush"),
      terms,
      position,
      looks: { turns: turnsFor(running.position, running.solver) },
      above: [heading(title, note, mood), standings(position)],
      below: h(
        "div",
        { class: "rush-figures" },
        this.#clock,
        h("b", {}, `✓ ${score}`),
        lives,
        skip,
      ),
    });
    this.#tick();
  }

  /** @param {NonNullable<Rush["ended"]>} ended */
  #result({ missed, isBest, tables }) {
    const { title, note, terms } = this.rush;
    setTitle(t("Puzzle rush"));
    const again = missed.map((id, index) =>
      link(
        `/puzzle/${this.game}#id=${id}`,
        { class: "button" },
        t("Miss {number}", { number: index + 1 }),
      ),
    );
    const card = h(
      "div",
      { class: "card stack" },
      heading(title, note, isBest ? "right" : ""),
      button(t("Start the rush"), () => this.#ask("rush/start"), { kind: "primary" }),
      again.length > 0 && h("div", { class: "row" }, again),
      link(`/puzzle/${this.game}#rated`, { class: "button quiet" }, t("Rated puzzles")),
    );
    const bar = h("header", { class: "bar" }, topBar(t("Puzzle rush"), terms));
    return h("div", {}, bar, h("main", { class: "stack rush-result" }, card, tables.map(table)));
  }

  #tick() {
    const { running } = this.rush;
    if (!running) return;
    const left = Math.max(Math.ceil(running.seconds - this.#since()), 0);
    this.#clock.className = classes("clock ticking", left <= HURRY_SECONDS && "hurry");
    render(this.#clock, `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
    // A page that was signed out must not ask again at every tick.
    if (!left && !this.#wasRefused) void this.#ask("rush");
  }

  /** @param {string} move No move skips the puzzle. */
  async #answer(move) {
    const { running, turn, score } = this.rush;
    if (!running || this.#isAsking) return;
    this.#played = move ? after(running.position, move) : null;
    const asking = this.#ask("rush/answer", { turn, move });
    this.redraw();
    await asking;
    sound(this.rush.score > score ? "notice" : "refused");
  }

  /**
   * @param {string} path
   * @param {object} [more]
   */
  async #ask(path, more) {
    if (this.#isAsking) return;
    this.#isAsking = true;
    const lingering = new Promise((resume) => setTimeout(resume, LINGER_MILLISECONDS));
    try {
      const rush = await postPatiently(path, { game: this.game, ...more });
      const since = stopwatch();
      await lingering;
      [this.rush, this.#since, this.#wasRefused] = [rush, since, false];
    } catch (error) {
      this.#wasRefused = path === "rush";
      complain(error);
    } finally {
      this.#played = null;
      this.redraw();
      this.#isAsking = false;
    }
  }
}

/** @param {Table} scores */
function table({ name, rows }) {
  const body = rows.map((row) =>
    h(
      "tr",
      { class: row.you && "you" },
      h("td", { class: "soft" }, row.place),
      h("th", { scope: "row", class: "name" }, h("bdi", {}, row.name)),
      h("td", {}, h("b", {}, row.score)),
    ),
  );
  return h(
    "section",
    { class: "card stack" },
    h("h2", {}, h("bdi", {}, name)),
    h("table", { class: "figures-table" }, h("tbody", {}, body)),
  );
}
