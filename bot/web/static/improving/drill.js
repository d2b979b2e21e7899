// One of someone's own mistakes, asked again.

/** @import { Screen } from "../navigation.js" */
/** @import { Case } from "../study/types.js" */
/** @import { Drill } from "./types.js" */
import { turnsFor } from "../board/geometry.js";
import { h } from "../dom.js";
import { figure } from "../icons.js";
import { keep, kept } from "../kept.js";
import { go, link, reopen } from "../navigation.js";
import { celebrate } from "../pages/scorecard.js";
import { postPatiently } from "../server.js";
import { Retry } from "../study/retry.js";
import { Stage, standings } from "../study/stage.js";
import { t } from "../texts.js";
import { askFirst, button, complain, iconButton } from "../widgets.js";

/** @typedef {{match: number, ply: number}} Named */
/** @typedef {{drill: Drill, due: number}} Standing */

const TRIES = "drill tries";

export const addressOf = (/** @type {Named} */ { match, ply }) => `/drills/${match}/${ply}`;
export const forgetTries = () => keep(TRIES, null);

/** @type {(drill: Named, dropped: boolean) => Promise<Standing>} */
export const drop = ({ match, ply }, dropped) =>
  postPatiently("drills/drop", { match, ply, dropped });

/**
 * @param {string} match
 * @param {string} ply
 * @returns {Promise<Screen>}
 */
export async function open(match, ply) {
  const named = { match: Number(match), ply: Number(ply) };
  const opened = await postPatiently("drills/open", named);
  if (opened.warning) return { element: warning(opened.warning, named), redraw() {} };
  // A tab that was left open must not show yesterday's answer.
  if (kept("drill") !== askingOf(opened.drill)) forgetTries();
  return new DrillScreen(opened, opened.case);
}

/** @param {Drill} drill It changes when the drill comes due, and when it is answered. */
const askingOf = (drill) => `${addressOf(drill)} ${drill.dueAt} ${!drill.when}`;

/**
 * @param {string} words
 * @param {Named} named
 */
function warning(words, named) {
  const accept = () => postPatiently("drills/open", { ...named, anyway: true }).then(reopen);
  return h(
    "main",
    { class: "dead-end stack" },
    figure("rubble-flat", 50),
    h("h1", { tabindex: -1 }, words),
    link("/drills/all", { class: "button primary" }, t("Not now")),
    button(t("Show it anyway"), accept),
  );
}

/** @implements {Screen} */
class DrillScreen {
  #stage = new Stage("puzzle", (move) => this.#retry.play(move));
  #retry;
  element = this.#stage.element;

  /**
   * @param {Standing} standing
   * @param {Case} task
   */
  constructor(standing, task) {
    this.standing = standing;
    const ask = {
      guess: (/** @type {string} */ move) => this.#ask("drills/guess", { move }),
      answer: () => this.#ask("drills/answer"),
    };
    this.#retry = new Retry(task, ask, () => this.redraw(), TRIES);
    this.#stage.onStep((frames) => this.#retry.step(frames));
  }

  leave() {
    this.#stage.leave();
  }

  redraw() {
    if (this.#stage.isLeft) return;
    const { drill } = this.standing;
    const { task } = this.#retry;
    const { position, looks, heading, controls } = this.#retry.scene();
    keep("drill", askingOf(drill));
    this.#stage.show({
      title: t("Your mistakes"),
      terms: [drill.origin, drill.solves],
      position,
      looks: { ...looks, turns: turnsFor(task.position, task.seat) },
      above: [heading, standings(position)],
      below: [
        controls,
        h("p", { class: "note outlook", role: "status" }, drill.outlook),
        this.#buttons(),
      ],
    });
  }

  #buttons() {
    const { drill, due } = this.standing;
    const { phase, stepper } = this.#retry;
    const onward = due ? `${t("Next mistake")} (${due})` : t("Done");
    const review = () => go(`/m/${drill.match}/review`, { hash: `#at=0.${drill.ply + 1}` });
    const leaveOut = () => drop(drill, true).then(() => go("/drills"), complain);
    const confirm = () =>
      askFirst(t("Drop this mistake?"), t("It will not come back."), t("Drop it"), leaveOut);
    return h(
      "div",
      { class: "row" },
      iconButton(t("List"), "menu", () => go("/drills/all")),
      drill.status === "open" && iconButton(t("Drop it"), "cross", confirm),
      stepper
        ? [
            iconButton(t("Review"), "chart", review),
            button(onward, () => go("/drills"), { kind: "primary" }),
          ]
        : button(t("Reveal"), () => this.#retry.reveal(), { disabled: phase === "checking" }),
    );
  }

  /**
   * @param {string} path
   * @param {object} [more]
   */
  async #ask(path, more) {
    const { match, ply, status } = this.standing.drill;
    const { result, ...standing } = await postPatiently(path, { match, ply, ...more });
    this.standing = standing;
    if (status === "open" && standing.drill.status === "learned")
      celebrate(this.#stage.board.element, [this.#retry.task.seat]);
    return result;
  }
}
