// Today's puzzle, rated ones, and others to practise on.

/** @import { Position } from "../board/types.js" */
/** @import { Child } from "../dom.js" */
/** @import { IconName } from "../icons.js" */
/** @import { Screen } from "../navigation.js" */
/** @import { Attempt, Reason } from "./types.js" */
import { turnsFor } from "../board/geometry.js";
import { after } from "../board/notation.js";
import { h } from "../dom.js";
import { drillTile } from "../home/drill-tile.js";
import { icon } from "../icons.js";
import { keep, kept } from "../kept.js";
import { go, link } from "../navigation.js";
import { celebrate } from "../pages/scorecard.js";
import { postPatiently } from "../server.js";
import { sound } from "../sound.js";
import { site } from "../store.js";
import { t } from "../texts.js";
import { askFirst, button, complain, iconButton, menu, openSheet } from "../widgets.js";
import { Stage, standings, heading, tryToBeSomeone } from "./stage.js";
import { Stepper } from "./stepper.js";

/**
 * What is kept of a puzzle that was begun.
 * @typedef {object} Progress
 * @property {number} today The day on which it was begun, or 0 where the day is of no account.
 * @property {{id: string, day: number, line: string[]}} resumed
 * @property {"open" | "checking" | "wrong" | "solved" | "shown"} phase
 * @property {string} tried The latest move.
 * @property {Position | null} played
 * @property {{reason: Reason, index: number} | null} stepper
 */

/**
 * The address asks for today's puzzle, or by its hash for `rated`, a `theme`, or by its `id` one
 * that was dealt before.
 * @param {string} game
 */
export async function open(game) {
  await tryToBeSomeone();
  const asked = new URLSearchParams(location.hash.slice(1));
  const [theme, id] = [asked.get("theme") ?? "", asked.get("id")];
  const rated = asked.has("rated") || Boolean(theme);
  const name = ["puzzle", game, rated && "rated", theme, id].filter(Boolean).join(" ");
  const first = id && { resumed: { id, day: 0, line: [] } };
  const deal = () => postPatiently("puzzles/open", { game, rated, theme, ...first });
  // A rated one is dealt only when it is to be shown.
  const fresh = rated ? null : await deal();
  const place = { name, theme, today: fresh?.day ?? 0 };
  /** @type {Progress | null} */
  const begun = kept(name);
  const attempt =
    begun &&
    begun.today === place.today &&
    (await postPatiently("puzzles/open", { game, resumed: begun.resumed }).catch(complain));
  return begun && attempt
    ? new PuzzleScreen(place, attempt, begun)
    : new PuzzleScreen(place, fresh ?? (await deal()));
}

/** @param {string} game */
function moreLinks(game) {
  /** @type {(path: string, name: IconName, words: string) => HTMLElement} */
  const way = (path, name, words) => link(path, { class: "button" }, icon(name), words);
  return [
    way(`/puzzle/${game}#rated`, "chart", t("Rated puzzles")),
    way(`/rush/${game}`, "cup", t("Puzzle rush")),
    way(`/puzzle/${game}`, "hint", t("Today's puzzle")),
    drillTile(),
  ];
}

/** @implements {Screen} */
class PuzzleScreen {
  #stage = new Stage("puzzle", (move) => this.#try(move));
  /** @type {"open" | "checking" | "wrong" | "solved" | "shown"} */ #phase = "open";
  /** @type {Position | null} After the player's move, until they go on. */ #played = null;
  /** @type {Stepper | null} */ #stepper = null;
  #tried = "";
  element = this.#stage.element;

  /**
   * @param {{name: string, theme: string, today: number}} place What it is kept under, and for.
   * @param {Attempt} attempt
   * @param {Progress} [begun]
   */
  constructor(place, attempt, begun) {
    this.place = place;
    this.attempt = attempt;
    this.#stage.onStep((frames) => this.#stepper?.step(frames));
    if (!begun) return;
    const { phase, played, stepper, tried } = begun;
    [this.#phase, this.#played, this.#tried] = [phase, played, tried];
    this.#stepper = stepper && new Stepper(stepper.reason, () => this.redraw(), stepper.index);
    if (phase === "checking") void this.#try(tried);
  }

  leave() {
    this.#stage.leave();
  }

  redraw() {
    if (this.#stage.isLeft) return;
    this.#keep();
    const { attempt } = this;
    const stepper = this.#stepper;
    const status = this.#phase === "checking" ? t("The coach is thinking…") : "";
    const position = stepper?.frame.position ?? this.#played ?? attempt.position;
    this.#stage.show({
      title: attempt.name,
      terms: attempt.terms,
      position,
      looks: { ...stepper?.frame.looks, turns: turnsFor(attempt.position, attempt.solver), status },
      above: [this.#heading(), standings(position)],
      below: [stepper?.controls(), ...this.#buttons()],
    });
  }

  #keep() {
    const { id, day, line } = this.attempt;
    const stepper = this.#stepper;
    /** @type {Progress} */
    const progress = {
      today: this.place.today,
      resumed: { id, day, line },
      phase: this.#phase,
      tried: this.#tried,
      played: this.#played,
      stepper: stepper && { reason: stepper.reason, index: stepper.index },
    };
    keep(this.place.name, progress);
  }

  #heading() {
    const certain = this.#played?.turn ? t("From here you win against any defence.") : "";
    const words = this.#stepper?.words ?? this.attempt.rated?.skill ?? certain;
    if (this.#phase === "wrong") return heading(t("Not this one"), words, "wrong");
    if (this.#phase === "solved") return heading(t("Solved!"), words, "right");
    if (this.#phase === "shown") return heading(t("The solution"), words);
    return heading(this.attempt.title, this.attempt.note, this.attempt.line.length ? "right" : "");
  }

  #buttons() {
    const { question, rated } = this.attempt;
    const retry = () => this.#begin(this.attempt);
    // Beside two others, a phone has room only for its icon.
    const again = rated
      ? iconButton(t("Try again"), "undo", retry)
      : button(t("Try again"), retry, { icon: "undo", kind: "primary" });
    const show = () => this.#showSolution();
    const giveUp = question
      ? button(
          t("Give up"),
          () => askFirst(t("Give up"), question, t("Show solution"), () => show().catch(complain)),
          { kind: "quiet" },
        )
      : button(t("Show solution"), show, { kind: "quiet" });
    const more = button(t("More puzzles"), () => this.#openMore(), { kind: "quiet" });
    const next = rated && button(t("Next puzzle"), () => this.#next(), { kind: "primary" });
    const change = rated?.change && h("p", { class: "note", role: "status" }, rated.change);
    const row = (/** @type {Child[]} */ ...buttons) => h("div", { class: "row" }, ...buttons);
    if (this.#phase === "wrong") return [change, row(giveUp, again, next)];
    if (this.#phase === "open" || this.#phase === "checking") {
      if (!question && next) return [row(giveUp, next)];
      const moreIcon = iconButton(t("More puzzles"), "menu", () => this.#openMore());
      return [site.me?.drillsDue ? row(giveUp, drillTile(), moreIcon) : row(giveUp, more)];
    }
    const onward = next ?? button(t("Rated puzzles"), () => this.#goRated(""), { kind: "primary" });
    const why = button(t("Why?"), show, { icon: "hint" });
    return [change, this.#phase === "solved" && why, row(more, onward)];
  }

  #openMore() {
    const { position, rated } = this.attempt;
    const levels = { easy: t("Easy"), medium: t("Medium"), hard: t("Hard") };
    openSheet(
      () => t("More puzzles"),
      ({ close }) => [
        ...moreLinks(position.game),
        rated &&
          menu(
            t("Practise a theme"),
            [["", t("Any theme")], ...rated.themes],
            this.place.theme,
            (theme) => this.#goRated(theme),
          ),
        h("p", { class: "note" }, t("For practice, with no rating")),
        h(
          "div",
          { class: "row" },
          Object.entries(levels).map(([level, name]) =>
            button(name, () => (close(), this.#another(level))),
          ),
        ),
      ],
    );
  }

  /** @param {string} theme */
  #goRated(theme) {
    go(`/puzzle/${this.attempt.position.game}`, { hash: theme ? `#theme=${theme}` : "#rated" });
  }

  async #next() {
    const wanted = { game: this.attempt.position.game, rated: true, theme: this.place.theme };
    this.#begin(await postPatiently("puzzles/open", wanted));
  }

  /** @param {Attempt} attempt */
  #begin(attempt) {
    [this.attempt, this.#phase, this.#played, this.#stepper] = [attempt, "open", null, null];
    this.redraw();
  }

  /** @param {string} difficulty */
  async #another(difficulty) {
    const { id: last, position } = this.attempt;
    const { id } = await postPatiently("puzzles/open", { game: position.game, difficulty, last });
    go(`/puzzle/${position.game}`, { hash: `#id=${id}` });
  }

  /** @param {string} move */
  async #try(move) {
    const { id, day, line, position, solver } = this.attempt;
    [this.#phase, this.#played, this.#tried] = ["checking", after(position, move), move];
    this.redraw();
    try {
      const answer = await postPatiently("puzzles/move", { id, day, line, move });
      if (answer.result === "right") return this.#begin(answer.attempt);
      [this.attempt, this.#phase, this.#played] = [answer.attempt, answer.result, answer.position];
      // It opens on the answer that refutes the move.
      if (answer.reason) this.#stepper = new Stepper(answer.reason, () => this.redraw(), 1);
      else celebrate(this.#stage.board.element, [solver]);
      sound(answer.reason ? "refused" : "won");
      this.redraw();
    } catch (error) {
      this.#begin(this.attempt);
      complain(error);
    }
  }

  async #showSolution() {
    const { id, day } = this.attempt;
    const { attempt, reason } = await postPatiently("puzzles/solution", { id, day, line: [] });
    [this.attempt, this.#phase] = [attempt, "shown"];
    this.#stepper = new Stepper(reason, () => this.redraw());
    this.redraw();
  }
}
