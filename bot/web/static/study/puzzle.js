// Today's puzzle, and others to practise on.

/** @import { Position } from "../board/types.js" */
/** @import { Screen } from "../navigation.js" */
/** @import { Attempt } from "./types.js" */
import { turnsFor } from "../board/geometry.js";
import { after } from "../board/notation.js";
import { h } from "../dom.js";
import { celebrate } from "../pages/scorecard.js";
import { post } from "../server.js";
import { sound } from "../sound.js";
import { t } from "../texts.js";
import { askFirst, button, complain } from "../widgets.js";
import { Stage, heading, tryToBeSomeone } from "./stage.js";
import { Stepper } from "./stepper.js";

/** @param {string} game */
export async function openPuzzle(game) {
  await tryToBeSomeone();
  return new PuzzleScreen(await post("puzzles/open", { game }));
}

/** @implements {Screen} */
class PuzzleScreen {
  #stage = new Stage((move) => this.#try(move));
  /** @type {"open" | "checking" | "wrong" | "solved" | "shown"} */ #phase = "open";
  /** @type {Position | null} After the player's move, until they go on. */ #played = null;
  /** @type {Stepper | null} */ #stepper = null;
  #words = "";
  element = this.#stage.element;

  /** @param {Attempt} attempt */
  constructor(attempt) {
    this.attempt = attempt;
    this.#stage.onStep((frames) => this.#stepper?.step(frames));
  }

  leave() {
    this.#stage.leave();
  }

  redraw() {
    const { attempt } = this;
    const stepper = this.#stepper;
    const status = this.#phase === "checking" ? t("The coach is thinking…") : "";
    this.#stage.show({
      title: attempt.name,
      terms: attempt.terms,
      position: stepper?.frame.position ?? this.#played ?? attempt.position,
      looks: { ...stepper?.frame.looks, turns: turnsFor(attempt.position, attempt.solver), status },
      above: this.#heading(),
      below: [stepper?.controls(), ...this.#buttons()],
    });
  }

  #heading() {
    const words = this.#stepper?.reason.words ?? this.#words;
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
    if (this.#phase === "open" || this.#phase === "checking") return [giveUp];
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
    this.#begin(await post("puzzles/open", { game: position.game, difficulty, last }));
  }

  /** @param {string} move */
  async #try(move) {
    const { id, day, line, position, solver } = this.attempt;
    [this.#phase, this.#played] = ["checking", after(position, move)];
    this.redraw();
    try {
      const answer = await post("puzzles/move", { id, day, line, move });
      if (answer.result === "right") return this.#begin(answer.attempt);
      [this.attempt, this.#phase, this.#played] = [answer.attempt, answer.result, answer.position];
      this.#words = answer.words;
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
    const { attempt, reason } = await post("puzzles/solution", { id, day, line: [] });
    [this.attempt, this.#phase] = [attempt, "shown"];
    this.#stepper = new Stepper(reason, () => this.redraw());
    this.redraw();
  }
}
