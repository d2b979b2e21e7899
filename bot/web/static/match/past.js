// Looking back at a match's earlier positions.

/** @import { Position } from "../board/types.js" */
/** @import { Play } from "./play.js" */
import { entry } from "../kept.js";
import { complain } from "../widgets.js";

export class Past {
  /** @type {number | null} After how many moves the board is shown. Null is the present. */
  ply = null;
  /** @type {{moves: string[], positions: Position[]}} */ #history = { moves: [], positions: [] };
  #wanted;
  #play;

  /** @param {Play} play */
  constructor(play) {
    this.#play = play;
    this.#wanted = entry(`past ${play.view.id}`, { isOn: false, ply: 0, counter: 0 });
    const { counter, position } = play.view;
    const isNeeded = position.legal.length > 0 && counter !== this.#wanted.counter;
    if (isNeeded || this.#wanted.ply >= play.view.moves.length) this.leave();
    else if (this.#wanted.isOn) this.look(this.#wanted.ply);
  }

  get position() {
    return this.ply === null ? undefined : this.#history.positions[this.ply];
  }

  /** @param {number} wanted */
  look(wanted) {
    const { counter, moves } = this.#play.view;
    const ply = Math.max(0, wanted);
    if (ply >= moves.length) this.leave();
    else Object.assign(this.#wanted, { isOn: true, ply, counter });
    this.#show().catch(complain);
  }

  /** @param {number} plies */
  step(plies) {
    this.look((this.ply ?? this.#play.view.moves.length) + plies);
  }

  /** @param {string} page The address of an ended match's viewer, at the move that is shown. */
  viewer(page) {
    const { id, key } = this.#play.match;
    const hash = new URLSearchParams({
      ...(page !== "review" && { page }),
      ...(this.ply !== null && { at: `0.${this.ply}` }),
      ...(key && { key }),
    });
    return `/m/${id}/review${`${hash}` && `#${hash}`}`;
  }

  leave() {
    this.ply = null;
    if (this.#wanted.isOn) this.#wanted.isOn = false;
  }

  /** After a takeback, the position on the board may be none of the match's. */
  get isOutdated() {
    return this.ply !== null && !this.#knows(this.ply);
  }

  async #show() {
    const wanted = this.#wanted;
    if (wanted.isOn && !this.#knows(wanted.ply))
      this.#history = await this.#play.match.fetch("history");
    this.ply = wanted.isOn && this.#knows(wanted.ply) ? wanted.ply : null;
    this.#play.redraw();
  }

  /** @param {number} ply Whether that position is at hand, and no takeback has outdated it. */
  #knows(ply) {
    const { moves, positions } = this.#history;
    const played = this.#play.view.moves;
    const same = moves.slice(0, ply).join() === played.slice(0, ply).join();
    return ply < positions.length && ply < played.length && same;
  }
}
