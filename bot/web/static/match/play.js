// A match that has begun: the board between its players, and everything round it.

/** @import { MatchScreen } from "./match.js" */
/** @import { PlayView } from "../pages/types.js" */
/** @import { Reason } from "../study/types.js" */
import { Board } from "../board/board.js";
import { turnsFor } from "../board/geometry.js";
import { after, partsOf } from "../board/notation.js";
import { h, render } from "../dom.js";
import { entry, keep, kept } from "../kept.js";
import { MoveList } from "../pages/move-list.js";
import { celebrate, scorecard } from "../pages/scorecard.js";
import { chosenLooks } from "../settings.js";
import { sound } from "../sound.js";
import { stopwatch } from "../stopwatch.js";
import { state, watch } from "../store.js";
import { setTitle } from "../tab.js";
import { inOurLanguage, t } from "../texts.js";
import { toast } from "../widgets.js";
import { watchNextGame } from "../your-games.js";
import { endButtons, toolButtons } from "./buttons.js";
import { notices } from "./notices.js";
import { sendMove } from "./outbox.js";
import { Past } from "./past.js";
import { Premove } from "./premove.js";
import { HURRY_SECONDS, actorOf, seatCard } from "./seats.js";

const TICK_MILLISECONDS = 100;

export class Play {
  #board = new Board((move) => this.#take(move));
  #moves = new MoveList((ply) => this.past.look(ply));
  #far = h("div", { class: "seats far live" });
  #near = h("div", { class: "seats near live" });
  #notices = h("div", { class: "notices", "aria-live": "polite" });
  #ending = h("div", { class: "ending" });
  #tools = h("div", { class: "tools" });
  #spoken = h("p", { class: "unseen", role: "status" });
  element = h(
    "main",
    { class: "play" },
    [this.#far, this.#board.element, this.#near, this.#board.controls, this.#ending],
    [this.#notices, this.#moves.element, this.#tools, this.#spoken],
  );

  isAskingCoach = false;
  /** @type {import("../crowd/vote.js").Vote | null} */ vote = null;
  #thought = stopwatch();
  #angle;
  #warnedAt = -1;
  #leaving = new AbortController();
  #ticker = window.setInterval(() => this.view.ticking && this.#drawSeats(), TICK_MILLISECONDS);

  /**
   * @param {MatchScreen} match
   * @param {PlayView} view
   */
  constructor(match, view) {
    this.match = match;
    this.view = view;
    this.#angle = entry(`angle ${view.id}`, { turns: 0 });
    /** @type {Past} */
    this.past = new Past(this);
    /** @type {Premove} */
    this.premove = new Premove(this);
    this.#board.element.classList.add("live");
    const { signal } = this.#leaving;
    addEventListener("keydown", (event) => this.#press(event), { signal });
    this.#board.element.addEventListener("pointerdown", () => this.#explainPartnersTurn());
    watch(["moves"], () => this.redraw(), signal);
    watchNextGame(view.id, () => this.redraw(), signal);
    if (view.crowd)
      void import("../crowd/vote.js").then(({ Vote }) => {
        if (!signal.aborted) this.vote = new Vote(this, signal);
      });
  }

  leave() {
    this.#leaving.abort();
    clearInterval(this.#ticker);
  }

  /** @param {PlayView} view */
  receive(view) {
    const before = this.view;
    const sent = this.sent;
    this.view = view;
    if (view.counter !== before.counter || view.result) {
      this.#thought = stopwatch();
      const { last } = view.position;
      const isOwn = sent === last?.move;
      if (last && !isOwn && view.counter !== before.counter) moveSound(last.move);
      if (last) render(this.#spoken, `${view.players[last.seat - 1]?.name}: ${last.words}`);
      // Someone who looks back may go on looking, unless the board now needs them.
      const hasEnded = view.result && !before.result;
      if (view.position.legal.length || this.past.isOutdated || hasEnded) this.past.leave();
    }
    const known = before.offers.map(({ serial }) => serial);
    if (view.offers.some(({ asksYou, serial }) => asksYou && !known.includes(serial)))
      sound("notice");
    if (view.result && !before.result) {
      const { winners, headline, ending } = view.result;
      const isOurs = (/** @type {number} */ seat) =>
        view.you.length ? view.you.includes(seat) : !(view.crowd && view.players[seat - 1]?.ai);
      const isGlad = winners.some(isOurs);
      render(this.#spoken, `${headline} ${ending}`);
      sound(isGlad && winners.length ? "won" : "ended");
      if (isGlad) celebrate(this.#board.element, winners);
    }
  }

  redraw() {
    if (this.#leaving.signal.aborted) return;
    this.premove.settle();
    const { view } = this;
    const [position, isLive] = [this.#position(), this.past.ply === null];
    const ahead = isLive ? this.premove.position : null;
    const hint = isLive && !this.sent ? this.hint : null;
    const frame = hint?.frames[hint.step];
    const turns = turnsFor(position, this.#bottomSeat) + this.#angle.turns;
    this.element.classList.toggle("over", view.result !== null);
    this.element.dataset.counter = `${view.counter}`;
    this.element.dataset.players = `${view.players.length}`;
    this.#board.show((hint?.step && frame?.position) || (ahead ?? position), {
      ...chosenLooks(view.slow && !this.vote?.choices),
      ...(ahead && this.premove.looks),
      turns,
      ...frame?.looks,
      winners: isLive ? view.result?.winners : [],
      overlay: (geometry) => isLive && this.vote?.draw(geometry),
      status: hint?.step && frame ? inOurLanguage(frame.caption) : this.#status(),
    });
    this.#drawSeats();
    this.#moves.show(view.moves, view.movers, this.past.ply ?? view.moves.length);
    render(
      this.#ending,
      view.result && scorecard(view, view.result, endButtons(this), this.vote?.credits),
    );
    render(this.#notices, notices(this));
    render(this.#tools, toolButtons(this));
    setTitle(view.position.legal.length ? `${t("Your turn")} · ${view.title}` : view.title);
  }

  /** @param {object} request */
  ask(request) {
    return this.match.ask(request);
  }

  /**
   * The server forgives the rest of the turn's time, as far as it can, as the line's.
   * @param {string} move
   */
  move(move) {
    moveSound(move);
    sendMove(this.view, move, this.#thought());
  }

  /** @param {string} move As it was typed, so only the server can read it. */
  playTyped(move) {
    if (this.vote?.choices) return this.vote.cast(move);
    return this.ask({ do: "move", position: this.view.counter, move, thought: this.#thought() });
  }

  /** The move that the board shows, though the server has not sent it back yet. */
  get sent() {
    const sent = state.moves[this.match.topic];
    return sent?.counter === this.view.counter && !this.view.result ? sent.move : null;
  }

  /** @returns {(Reason & {move: string, step: number}) | null} The coach's, for this position. */
  get hint() {
    const hint = kept(`hint ${this.view.id}`);
    return hint?.counter === this.view.counter && hint.frames && !this.view.result ? hint : null;
  }

  /** @param {number | null} step Of the hint's reason. Null puts the hint away. */
  showHint(step) {
    keep(`hint ${this.view.id}`, step === null ? null : { ...this.hint, step });
    this.redraw();
  }

  /** A short screen has no room for the list beside the board. */
  get hidesMoves() {
    return getComputedStyle(this.#moves.element).visibility === "hidden";
  }

  turnBoard() {
    this.#angle.turns += this.view.position.goals?.length === 4 ? 1 : 2;
    this.redraw();
  }

  /** Whose side is at the bottom. A board that several share does not turn with each move. */
  get #bottomSeat() {
    const { crowd, players, you } = this.view;
    if (you.length) return Math.min(...you);
    return crowd ? players.findIndex((player) => !player.ai) + 1 : 1;
  }

  get #isPartnersTurn() {
    const { chairs, position, you } = this.view;
    const actor = actorOf(this.view);
    return actor && you.includes(position.turn ?? 0) && !chairs.includes(actor.chair);
  }

  /** Their own colour is to move, so a board that took no notice would seem broken. */
  #explainPartnersTurn() {
    if (!this.#isPartnersTurn || this.past.ply !== null) return;
    const player = `\u2068${actorOf(this.view)?.name}\u2069`;
    toast(
      this.view.may.includes("rejoin")
        ? t("Your partner plays on without you. To come back, choose “Rejoin”.")
        : t("It is the turn of your partner, {player}. Your side’s next move is yours.", {
            player,
          }),
    );
  }

  /** @param {string} move */
  #take(move) {
    if (this.vote?.choices) this.vote.second(move);
    else if (this.view.ahead) this.premove.set(move);
    else this.move(move);
  }

  /** With its legal moves, for a player whose turn it is and for a voter. */
  get present() {
    return { ...this.view.position, ...this.vote?.choices };
  }

  #position() {
    const position = this.present;
    return this.past.position ?? (this.sent ? after(position, this.sent) : position);
  }

  #status() {
    const { position, players, result, you } = this.view;
    if (this.past.ply !== null)
      return t("After move {number} of {count}", {
        number: this.past.ply,
        count: this.view.moves.length,
      });
    const mover = players[(position.turn ?? 0) - 1];
    if (result || !mover || this.sent) return "";
    const actor = actorOf(this.view);
    const player = `\u2068${actor?.name}\u2069`;
    if (mover.out) return t("The AI is moving for {player}…", { player });
    if (!mover.playing || actor?.ai)
      return this.view.busy ?? t("{player} is thinking…", { player });
    if (this.#isPartnersTurn) return t("Your partner {player} is to move.", { player });
    return you.length
      ? t("Waiting for {player} to move.", { player })
      : t("{player} to move.", { player });
  }

  #drawSeats() {
    const { view } = this;
    const position = this.#position();
    const count = view.players.length;
    const seatsRound = position.goals ? (this.#angle.turns * count) / 4 : this.#angle.turns / 2;
    const cards = view.players.map((_, index) => {
      const seat = ((this.#bottomSeat - 1 + seatsRound + index) % count) + 1;
      return seatCard(view, position, seat, this.#seconds(seat));
    });
    render(this.#near, cards[0]);
    render(this.#far, cards.slice(1));
    const isOwnClock = view.ticking && view.you.includes(view.ticking) && !this.#isPartnersTurn;
    if (isOwnClock && (this.#seconds(view.ticking ?? 0) ?? 0) < HURRY_SECONDS) {
      if (this.#warnedAt !== (this.#warnedAt = view.counter)) sound("hurry");
    }
  }

  /** @param {number} seat */
  #seconds(seat) {
    const seconds = this.view.players[seat - 1]?.seconds ?? null;
    if (seconds === null || seat !== this.view.ticking) return seconds;
    return Math.max(0, seconds - (state.topics[this.match.topic]?.age() ?? 0));
  }

  async askCoach() {
    this.isAskingCoach = true;
    this.redraw();
    try {
      keep(`hint ${this.view.id}`, { ...(await this.match.post("hint")), step: 0 });
    } finally {
      this.isAskingCoach = false;
      this.redraw();
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    if (isTaken || document.querySelector("dialog[open]")) return;
    if (event.key === "Escape") this.premove.cancel();
    if (event.key === "Escape" && this.hint) this.showHint(null);
    const plies = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!plies) return;
    event.preventDefault();
    this.past.step(plies);
  }
}

/** @param {string} move */
function moveSound(move) {
  sound(partsOf(move).wall ? "wall" : "pawn");
}
