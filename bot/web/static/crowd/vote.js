// A crowd's vote on a match's board. A move that is made there is a vote, and can be changed.

/** @import { Geometry } from "../board/geometry.js" */
/** @import { Position } from "../board/types.js" */
/** @import { Play } from "../match/play.js" */
/** @import { Proposal } from "./proposals.js" */
import { classes, h } from "../dom.js";
import { line } from "../line.js";
import { notice } from "../match/notices.js";
import { ask } from "../match/outbox.js";
import { sound } from "../sound.js";
import { state } from "../store.js";
import { t } from "../texts.js";
import { askFirst, complain, guarded } from "../widgets.js";
import { drawProposals } from "./proposals.js";

/**
 * As bot/web/crowds/votes_topic.py writes it.
 * @typedef {object} VoteView
 * @property {number} counter
 * @property {Proposal[]} proposals
 * @property {Pick<Position, "legal" | "refused"> | null} choices Null for whoever has no vote.
 * @property {string | null} yours
 * @property {string} note
 * @property {string[]} credits
 */

export class Vote {
  #play;
  #topic;

  /**
   * @param {Play} play
   * @param {AbortSignal} until
   */
  constructor(play, until) {
    this.#play = play;
    this.#topic = `votes:${play.view.id}`;
    line.follow(this.#topic, () => play.redraw(), until, play.match.key);
  }

  /** @returns {VoteView | null} Null while it speaks of another position than the board. */
  get #view() {
    const view = state.topics[this.#topic]?.data;
    return view?.counter === this.#play.view.counter ? view : null;
  }

  get choices() {
    return this.#play.view.result ? null : this.#view?.choices;
  }

  get credits() {
    return this.#view?.credits ?? [];
  }

  /** @param {string} move */
  async cast(move) {
    const { id, counter } = this.#play.view;
    await ask(id, { topic: this.#topic, do: "vote", position: counter, move });
    sound("pawn");
  }

  /** @param {string} move */
  second(move) {
    this.cast(move).catch(complain);
  }

  resign() {
    const question = t("Vote to resign, in place of a move? It takes two thirds of the regulars.");
    askFirst(question, "", t("Vote to resign"), () => this.cast("resign"));
  }

  /** @param {Geometry} geometry */
  draw(geometry) {
    const { position, result } = this.#play.view;
    return drawProposals(result ? [] : (this.#view?.proposals ?? []), position, geometry);
  }

  notice() {
    const view = this.#view;
    if (!view?.note || this.#play.view.result) return null;
    const buttons = (view.choices ? view.proposals : []).map(({ move, number, votes }, index) =>
      h(
        "button",
        {
          class: classes("button second", `proposal-${index}`),
          "data-key": move,
          "aria-pressed": `${move === view.yours}`,
          "aria-label": t("Vote for {move}, which has {votes}", { move, votes }),
          onclick: guarded(() => this.cast(move)),
        },
        h("b", {}, number),
        h("small", {}, move),
      ),
    );
    return notice("vote", view.note, ...buttons);
  }
}
