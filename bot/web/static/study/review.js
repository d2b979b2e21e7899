// The viewer's review: the graph, the accuracies and the mistakes, each as soon as it is known.

/** @import { Branch } from "./tree.js" */
/** @import { Mistake, Page, Report } from "./types.js" */
/** @import { Viewer } from "./viewer.js" */
import { h } from "../dom.js";
import { figure } from "../icons.js";
import { keep, kept } from "../kept.js";
import { SIGNS } from "../pages/move-list.js";
import { Refused, postPatiently } from "../server.js";
import { t } from "../texts.js";
import { button, complain, iconButton } from "../widgets.js";
import { evaluationBar } from "./evaluation.js";
import { graph } from "./graph.js";
import { Retry } from "./retry.js";
import { heading, standings, tryToBeSomeone } from "./stage.js";

/** Between two questions. It grows, since a busy bot takes minutes. */
const PAUSE_MILLISECONDS = { first: 120, growth: 1.25, longest: 2500 };
/** @type {Report} */
const NOTHING = { review: "", progress: 0, chances: [], accuracy: [], mistakes: [], busy: "" };

/** @implements {Page} */
export class ReviewPage {
  #report = NOTHING;
  /** @type {Branch[]} The game that the report is about. */ #game = [];
  #refusal = "";
  /** @type {Retry | null} */ #retry = null;
  #asking = new AbortController();
  #keptAs = `mistake ${location.pathname}`;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  get stepper() {
    return this.#retry?.stepper ?? null;
  }

  /** While a mistake is open, the board stands before it. */
  get shown() {
    return this.#retry && this.viewer.here.parent;
  }

  enter() {
    const { end } = this.viewer;
    if (end !== this.#game.at(-1)) [this.#report, this.#game] = [NOTHING, end.path];
    this.#refusal = "";
    this.#asking.abort();
    void this.#ask((this.#asking = new AbortController()).signal);
  }

  leave() {
    this.#asking.abort();
    this.#retry = null;
  }

  moved() {
    this.#retry = null;
    keep(this.#keptAs, null);
  }

  /** @param {string} move */
  play(move) {
    void this.#retry?.play(move);
  }

  /** @param {Branch} branch */
  markOf(branch) {
    return this.#report.mistakes.find(({ ply }) => this.#game[ply + 1] === branch);
  }

  scene() {
    const { here, line, end, game } = this.viewer;
    const { chances, mistakes } = this.#report;
    const ply = line.indexOf(here);
    if (this.#retry) return this.#retrying(this.#retry, ply - 1);
    const above = [this.#bar(ply), standings(here.position)];
    const shown = { position: here.position, looks: { winners: here === end ? game.winners : [] } };
    if (this.#refusal) {
      const again = button(t("Try again"), () => (this.enter(), this.viewer.redraw()));
      return { ...shown, above, below: [heading("", this.#refusal), here.parent && again] };
    }
    const look = (/** @type {number} */ to) => to !== ply && this.viewer.look(line[to] ?? here);
    const mistake = this.markOf(here);
    const below = [
      graph({ chances, mistakes, ply, last: line.length - 1, look }),
      this.#accuracies(),
      h("p", { class: `finding ${mistake?.grade ?? ""}`, role: "status" }, this.#words(mistake)),
      h("div", { class: "row" }, mistake ? this.#ways(mistake) : this.#onwards()),
    ];
    return { ...shown, above, below };
  }

  /** @param {AbortSignal} signal */
  async #ask(signal) {
    const { game, end } = this.viewer;
    const [path, body] = game.match
      ? [`matches/${game.match}/review`, { key: game.key }]
      : ["review", { record: end.record }];
    const { first, growth, longest } = PAUSE_MILLISECONDS;
    try {
      await tryToBeSomeone();
      for (let pause = first; !signal.aborted; pause = Math.min(pause * growth, longest)) {
        const report = await postPatiently(path, body);
        if (signal.aborted) return;
        this.#report = { ...NOTHING, ...report };
        this.viewer.redraw();
        this.#resume().catch(complain);
        if (report.progress === 1) return;
        await new Promise((resume) => setTimeout(resume, pause));
      }
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (signal.aborted) return;
      [this.#report, this.#refusal] = [NOTHING, error.message];
      this.viewer.redraw();
    }
  }

  /** The mistake that was open before a reload. */
  async #resume() {
    const mistake = this.markOf(this.viewer.here);
    const wasOpen = kept(this.#keptAs) === `${this.#report.review} ${mistake?.ply}`;
    if (mistake && wasOpen && !this.#retry) await this.#open(mistake);
  }

  /** @param {Mistake} mistake */
  async #open({ ply }) {
    const { viewer } = this;
    const { here } = viewer;
    const slip = { review: this.#report.review, ply };
    const task = await postPatiently("review/mistake", slip);
    if (here !== viewer.here || viewer.pageName !== "review") return null;
    const ask = {
      guess: (/** @type {string} */ move) => postPatiently("review/guess", { ...slip, move }),
      answer: () => postPatiently("review/answer", slip),
    };
    const name = `${slip.review} ${ply}`;
    if (kept(this.#keptAs) !== name) keep(`${this.#keptAs} tries`, null);
    keep(this.#keptAs, name);
    this.#retry ??= new Retry(task, ask, () => viewer.redraw(), `${this.#keptAs} tries`);
    viewer.redraw();
    return this.#retry;
  }

  /**
   * @param {Retry} retry
   * @param {number} ply
   */
  #retrying(retry, ply) {
    const { viewer } = this;
    const { position, looks, heading: words, controls } = retry.scene();
    const find = button(t("Find the better move"), () => retry.begin(), { kind: "primary" });
    const buttons = {
      open: [button(t("Reveal"), () => retry.reveal())],
      checking: [button(t("Reveal"), () => {}, { disabled: true })],
      punished: [find],
      solved: this.#onwards(),
      shown: this.#onwards(),
    };
    const back = iconButton(t("Back to the review"), "cross", () => viewer.look(viewer.here));
    return {
      position,
      looks,
      above: [this.#bar(retry.phase === "punished" ? ply + 1 : ply), standings(position)],
      below: [words, controls, h("div", { class: "row" }, back, ...buttons[retry.phase])],
      mode: controls ? "explaining" : "finding",
    };
  }

  /** @param {number} ply */
  #bar(ply) {
    const chances = this.#report.chances[ply] ?? [];
    const even = this.viewer.here.position.pawns.map(() => 1);
    return evaluationBar(chances.length ? chances : even, chances.length > 0);
  }

  /** Each seat, or each partner, with their mistakes. */
  get #judged() {
    const { accuracy, mistakes, partners } = this.#report;
    /** @type {import("./types.js").Judged[]} */
    const seats = this.viewer.here.position.pawns.map((_, index) => ({
      seat: index + 1,
      name: this.viewer.nameOf(index + 1),
      accuracy: accuracy[index] ?? null,
      you: this.viewer.game.you?.includes(index + 1),
    }));
    return (partners?.length ? partners : seats).map((it) => ({
      ...it,
      own: mistakes.filter(({ seat, ply }) => it.plies?.includes(ply) ?? seat === it.seat),
    }));
  }

  #accuracies() {
    const rows = this.#judged.map(({ seat, name: player, accuracy: percent, own }) => {
      const counts = Object.entries(SIGNS).map(([grade, sign]) => {
        const { length, 0: first } = own.filter((mistake) => mistake.grade === grade);
        const name = h("span", { class: "unseen" }, ` ${first?.name} `);
        const shown = h("span", { "aria-hidden": true }, `${sign} `);
        return (
          first && h("small", { class: `mark ${grade}`, title: first.name }, shown, name, length)
        );
      });
      return h(
        "li",
        { class: `seat-${seat}` },
        figure(`pawn-${seat}`),
        h("bdi", {}, player),
        h("b", {}, percent === null ? "–" : `${percent}%`),
        ...counts,
      );
    });
    return h(
      "div",
      { class: `accuracies ${this.#report.partners?.length ? "partners" : ""}` },
      h("span", { id: "accuracy" }, t("Accuracy")),
      h("ul", { "aria-labelledby": "accuracy" }, rows),
    );
  }

  /** @param {Mistake} [mistake] */
  #words(mistake) {
    const { progress, chances, mistakes, busy } = this.#report;
    const { here, line } = this.viewer;
    const by = this.#report.partners?.find(({ plies }) => mistake && plies?.includes(mistake.ply));
    const name = by && [h("bdi", {}, by.name), ": "];
    if (mistake) return [name, h("strong", {}, mistake.name), " ", mistake.words];
    if (progress < 1)
      return [
        busy || t("Reviewing the game…"),
        h("progress", { value: progress, "aria-hidden": true }),
      ];
    if (chances.some((row) => !row.length))
      return t("Some moves are withheld while a rated match plays this opening.");
    if (!mistakes.length) return t("No real mistakes: no move gave away much of a chance to win.");
    const [number, count] = [line.indexOf(here), line.length - 1];
    return number ? t("After move {number} of {count}", { number, count }) : t("First position");
  }

  /** @param {Mistake} mistake */
  #ways(mistake) {
    const next = this.#next();
    return [
      button(t("What follows"), async () => (await this.#open(mistake))?.punish()),
      button(t("Find the better move"), () => this.#open(mistake), { kind: "primary" }),
      next && iconButton(t("Next mistake"), "last", () => this.viewer.look(next)),
    ];
  }

  #onwards() {
    const { viewer } = this;
    const next = this.#next();
    if (!next) return [button(t("Analyse"), () => viewer.turnTo("analysis"))];
    const isAhead = viewer.line.indexOf(next) > viewer.line.indexOf(viewer.here);
    const label = isAhead ? t("Next mistake") : t("First mistake");
    return [button(label, () => viewer.look(next), { kind: "primary" })];
  }

  /** A player's own, if they made any. After the last comes the first. */
  #next() {
    const { here } = this.viewer;
    const { mistakes } = this.#report;
    const yours = this.#judged.flatMap(({ you, own }) => (you ? own : []));
    const own = mistakes.filter((mistake) => yours.includes(mistake));
    const plies = (own.length ? own : mistakes).map(({ ply }) => ply + 1);
    const next = this.#game[plies.find((ply) => ply > this.#game.indexOf(here)) ?? plies[0] ?? -1];
    return next === here ? undefined : next;
  }
}
