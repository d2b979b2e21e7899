// Today's puzzle, and others to practise on.

/** @import { Position } from "../board/types.js" */
/** @import { Screen } from "../navigation.js" */
/** @import { Attempt, Reason } from "./types.js" */
import { turnsFor } from "../board/geometry.js";
import { after } from "../board/notation.js";
import { h } from "../dom.js";
import { drillTile } from "../home/drill-tile.js";
import { keep, kept } from "../kept.js";
import { celebrate } from "../pages/scorecard.js";
import { postPatiently } from "../server.js";
import { sound } from "../sound.js";
import { t } from "../texts.js";
import { askFirst, button, complain } from "../widgets.js";
import { Stage, standings, heading, tryToBeSomeone } from "./stage.js";
import { Stepper } from "./stepper.js";

/**
 * What is kept of a puzzle that was begun.
 * @typedef {object} Progress
 * @property {number} today The day on which it was begun.
 * @property {{id: string, day: number, line: string[]}} resumed
 * @property {"open" | "checking" | "wrong" | "solved" | "shown"} phase
 * @property {string} tried The latest move.
 * @property {Position | null} played
 * @property {{reason: Reason, index: number} | null} stepper
 */

/** @param {string} game */
export async function open(game) {
  await tryToBeSomeone();
  const daily = await postPatiently("puzzles/open", { game });
  /** @type {Progress | null} */
  const begun = kept(`puzzle ${game}`);
  if (!begun || begun.today !== daily.day) return new PuzzleScreen(daily.day, daily);
  const attempt = await postPatiently("puzzles/open", { game, resumed: begun.resumed }).catch(
    complain,
  );
  return attempt ? new PuzzleScreen(daily.day, attempt, begun) : new PuzzleScreen(daily.day, daily);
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
   * @param {number} today
   * @param {Attempt} attempt
   * @param {Progress} [begun]
   */
  constructor(today, attempt, begun) {
    this.today = today;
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
    const { id, day, line, position } = this.attempt;
    const stepper = this.#stepper;
    /** @type {Progress} */
    const progress = {
      today: this.today,
      resumed: { id, day, line },
      phase: this.#phase,
      tried: this.#tried,
      played: this.#played,
      stepper: stepper && { reason: stepper.reason, index: stepper.index },
    };
    keep(`puzzle ${position.game}`, progress);
  }

  #heading() {
    const certain = this.#played?.turn ? t("From here you win against any defence.") : "";
    const words = this.#stepper?.words ?? certain;
    if (this.#phase === "wrong") return heading(t("Not this one"), words, "wrong");
    if (this.#phase === "solved") return heading(t("Solved!"), words, "right");
    if (this.#phase === "shown") return heading(t("The solution"), words);
    return heading(this.attempt.title, this.attempt.note, this.attempt.line.length ? "right" : "");
  }

  #buttons() {
    const again = button(t("Try again"), () => this.#begin(this.attempt), {
      icon: "undo",
      kind: "primary",
    });
    const show = () => this.#showSolution();
    const question = t(
      "Once you have seen the solution, today's puzzle no longer counts. Give up?",
    );
    const giveUp = this.attempt.atStake
      ? button(
          t("Give up"),
          () => askFirst(t("Give up"), question, t("Show solution"), () => show().catch(complain)),
          { kind: "quiet" },
        )
      : button(t("Show solution"), show, { kind: "quiet" });
    if (this.#phase === "wrong") return [h("div", { class: "row" }, giveUp, again)];
    if (this.#phase === "open" || this.#phase === "checking")
      return [h("div", { class: "row" }, giveUp, drillTile())];
    const levels = { easy: t("Easy"), medium: t("Medium"), hard: t("Hard") };
    const others = Object.entries(levels).map(([level, name]) =>
      button(name, () => this.#another(level)),
    );
    return [
      this.#phase === "solved" && button(t("Why?"), show, { icon: "hint" }),
      h("p", { class: "note" }, t("Another puzzle?")),
      h("div", { class: "row" }, others),
    ];
  }

  /** @param {Attempt} attempt */
  #begin(attempt) {
    [this.attempt, this.#phase, this.#played, this.#stepper] = [attempt, "open", null, null];
    this.redraw();
  }

  /** @param {string} difficulty */
  async #another(difficulty) {
    const { id: last, position } = this.attempt;
    this.#begin(await postPatiently("puzzles/open", { game: position.game, difficulty, last }));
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
