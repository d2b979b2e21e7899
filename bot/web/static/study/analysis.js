// The viewer's analysis: moving for every side, with the best moves and their reasons.

/** @import { Page } from "./types.js" */
/** @import { Viewer } from "./viewer.js" */
import { after, partsOf } from "../board/notation.js";
import { classes, h } from "../dom.js";
import { postPatiently } from "../server.js";
import { sound } from "../sound.js";
import { t } from "../texts.js";
import { button } from "../widgets.js";
import { bestMoves, chancesAt, evaluationBar } from "./evaluation.js";
import { MOST_LINES, sayItIsFull } from "./games.js";
import { Oracle } from "./oracle.js";
import { heading, standings } from "./stage.js";
import { Stepper } from "./stepper.js";

/** @implements {Page} */
export class AnalysisPage {
  /** @type {Stepper | null} */ stepper = null;
  #oracle = new Oracle(() => this.viewer.redraw());

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  enter() {
    this.moved(true);
  }

  leave() {
    this.#oracle.lookAt(null);
  }

  /** @param {boolean} wasPlayed */
  moved(wasPlayed) {
    this.stepper = null;
    this.#oracle.lookAt(this.viewer.here, wasPlayed);
  }

  scene() {
    const { viewer, stepper } = this;
    const { here } = viewer;
    const position = stepper?.frame.position ?? here.details?.position ?? here.position;
    const bar = evaluationBar(...chancesAt(here));
    const above = [bar, this.#variations(), standings(position)];
    if (stepper) {
      const back = button(t("Back to the analysis"), () => viewer.look(here));
      const below = [heading("", stepper.words), stepper.controls(), back];
      return { position, looks: stepper.frame.looks, above, below, mode: "explaining" };
    }
    const looks = {
      advice: here.best?.[0]?.moves[0],
      winners: here.details?.winners,
      // Holds the prompt's place, so that the page does not jump while the legal moves are fetched.
      status: " ",
    };
    const act = {
      play: (/** @type {string} */ move) => this.play(move),
      explain: (/** @type {string} */ move) => this.#explain(move),
    };
    return { position, looks, above, below: bestMoves(here, this.#oracle.refusal, act) };
  }

  /** @param {string} move */
  play(move) {
    const { here, root } = this.viewer;
    const branches = here.children.length && !here.children.some((child) => child.move === move);
    if (branches && root.leaves.length >= MOST_LINES) {
      sayItIsFull();
      return this.viewer.redraw();
    }
    sound(partsOf(move).wall ? "wall" : "pawn");
    this.viewer.look(here.grow(move, after(here.position, move)), true);
  }

  /** The moves that were tried at the nearest fork. */
  #variations() {
    const { path } = this.viewer.here;
    const fork = path.filter(({ children }) => children.length > 1).at(-1);
    if (!fork) return null;
    const choices = fork.children.map((child) =>
      h(
        "button",
        {
          "data-key": child.move,
          class: classes(`seat-${fork.position.turn}`),
          "aria-pressed": path.includes(child),
          onclick: () => this.viewer.look(child),
        },
        child.move,
      ),
    );
    const label = t("Variations at move {number}", { number: fork.path.length });
    return h(
      "div",
      { class: "variations", role: "group", "aria-label": label, title: label },
      choices,
    );
  }

  /** @param {string} move */
  async #explain(move) {
    const { viewer } = this;
    const { here } = viewer;
    const reason = await postPatiently("analysis/why", { record: here.record, move });
    if (here === viewer.here) this.stepper = new Stepper(reason, () => viewer.redraw());
    viewer.redraw();
  }
}
