// One mistake, played again: the search for a better move, its reason, and the line that punishes.

/** @import { Looks, Position } from "../board/types.js" */
/** @import { Case, Verdict } from "./types.js" */
import { after } from "../board/notation.js";
import { entry } from "../kept.js";
import { sound } from "../sound.js";
import { inOurLanguage, t } from "../texts.js";
import { complain } from "../widgets.js";
import { heading } from "./stage.js";
import { Stepper } from "./stepper.js";

/**
 * @typedef {object} Progress
 * @property {"open" | "checking" | "solved" | "shown" | "punished"} phase
 * @property {number} misses
 * @property {string} tried The latest move.
 * @property {Verdict | null} verdict
 * @property {number} index The step of the reason or the line.
 */

export class Retry {
  /** @type {Stepper | null} */ stepper = null;
  #progress;

  /**
   * @param {Case} task
   * @param {{guess: (move: string) => Promise<Verdict>, answer: () => Promise<Verdict>}} ask
   * @param {() => void} redraw
   * @param {string} keptAs What was tried is kept under this name, until its owner forgets it.
   */
  constructor(task, ask, redraw, keptAs) {
    this.task = task;
    this.ask = ask;
    this.redraw = redraw;
    /** @type {Progress} */
    const blank = { phase: "open", misses: 0, tried: "", verdict: null, index: 0 };
    this.#progress = entry(keptAs, blank);
    this.#makeStepper();
    if (this.phase === "checking") queueMicrotask(() => this.play(this.#progress.tried));
  }

  get phase() {
    return this.#progress.phase;
  }

  get misses() {
    return this.#progress.misses;
  }

  begin() {
    this.#go({ phase: "open", verdict: null });
  }

  /** It opens on the answer to the move. */
  punish() {
    this.#go({ phase: "punished", verdict: null, index: 1 });
  }

  async reveal() {
    this.#go({ phase: "shown", verdict: await this.ask.answer(), index: 0 });
  }

  /** @param {string} move */
  async play(move) {
    this.#go({ phase: "checking", tried: move });
    try {
      const verdict = await this.ask.guess(move);
      const misses = this.misses + Number(!verdict.good);
      sound(verdict.good ? "won" : "refused");
      this.#go({ phase: verdict.good ? "solved" : "open", verdict, misses, index: 0 });
    } catch (error) {
      this.#go({ phase: "open" });
      complain(error);
    }
  }

  /** @param {number} frames */
  step(frames) {
    this.stepper?.step(frames);
  }

  /** @returns {{position: Position, looks: Looks, heading: HTMLElement, controls?: HTMLElement}} */
  scene() {
    const { stepper, task, phase } = this;
    const { verdict, tried } = this.#progress;
    const said = verdict ? inOurLanguage(verdict.words) : "";
    if (stepper) {
      const mood = phase === "solved" ? "right" : phase === "punished" ? "wrong" : "";
      const words = heading("", `${said} ${stepper.words}`.trim(), mood);
      return { ...stepper.frame, heading: words, controls: stepper.controls() };
    }
    const words = heading("", said || inOurLanguage(task.task), said && "wrong");
    if (phase === "open")
      return {
        position: task.position,
        looks: { advice: task.played, isWrong: true },
        heading: words,
      };
    const looks = { status: t("The coach is thinking…") };
    return { position: after(task.position, tried), looks, heading: words };
  }

  /** @param {Partial<Progress>} changes */
  #go(changes) {
    Object.assign(this.#progress, changes);
    this.#makeStepper();
    this.redraw();
  }

  #makeStepper() {
    const { phase, verdict, index } = this.#progress;
    const reason = phase === "punished" ? this.task.punishment : verdict?.reason;
    const stepped = () => {
      this.#progress.index = this.stepper?.index ?? 0;
      this.redraw();
    };
    this.stepper = reason ? new Stepper(reason, stepped, index) : null;
  }
}
