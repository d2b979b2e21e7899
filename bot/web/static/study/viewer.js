// One screen for looking at a game: its replay, its review and its analysis, all at the same move.
// The page, the move and the variations live in the address, so a reload or a link keeps them.

/** @import { Screen } from "../navigation.js" */
/** @import { Game, Line, Page, PageName } from "./types.js" */
import { turnsFor } from "../board/geometry.js";
import { h } from "../dom.js";
import { entry, setAddress } from "../kept.js";
import { secretInAddress } from "../navigation.js";
import { MoveList } from "../pages/move-list.js";
import { colourName, t } from "../texts.js";
import { iconButton } from "../widgets.js";
import { AnalysisPage } from "./analysis.js";
import { load } from "./games.js";
import { ReplayPage } from "./replay.js";
import { ReviewPage } from "./review.js";
import { Stage } from "./stage.js";
import { Branch } from "./tree.js";
import { openEditor, openMenu, shareGame } from "./viewer-menu.js";

/** @type {Record<string, PageName>} */
const USUAL_PAGES = { lines: "analysis", match: "review", share: "replay" };

/**
 * @param {string} kind
 * @param {string} [name]
 */
export async function open(kind, name = "") {
  return new Viewer(...(await load(kind, name)), USUAL_PAGES[kind] ?? "replay");
}

/** @implements {Screen} */
export class Viewer {
  #moves = new MoveList((ply) => this.look(this.line[ply] ?? this.here));
  stage = new Stage("viewer", (move) => this.#page.play?.(move), { moves: this.#moves.element });
  element = this.stage.element;
  #angle = entry(`angle ${location.pathname}`, { turns: 0 });
  #review;
  /** @type {Record<PageName, Page>} */ #pages;
  #usual;
  #last;

  /**
   * @param {Game} game
   * @param {Line[]} variations
   * @param {PageName} usual
   */
  constructor(game, variations, usual) {
    this.game = game;
    this.root = Branch.rootOf(game);
    this.#last = this.root.growLine(game);
    for (const line of variations) if (line.setup === game.setup) this.root.growLine(line);
    const at = secretInAddress("at")?.split(".").map(Number) ?? [];
    const end = (at.length > 1 && this.root.leaves[at[0] ?? 0]) || this.end;
    /** @type {Branch} */
    this.here = end.path[at.at(-1) ?? NaN] ?? end;
    this.#review = new ReviewPage(this);
    const [replay, analysis] = [new ReplayPage(this), new AnalysisPage(this)];
    this.#pages = { replay, review: this.#review, analysis };
    const asked = /** @type {PageName} */ (secretInAddress("page"));
    this.pageName = Object.keys(this.#pages).includes(asked) ? asked : usual;
    this.#usual = usual;
    if (this.pageName === "review") this.here = this.inTheGame;
    this.stage.onStep((plies) => this.#step(plies));
    this.#page.enter?.();
  }

  leave() {
    this.stage.leave();
    this.#page.leave?.();
  }

  /** The game's last move. On a board of loose lines, the main one is the game. */
  get end() {
    return this.game.isLoose ? this.root.end : this.#last;
  }

  /** The positions that can be stepped through. */
  get line() {
    return (this.pageName === "review" ? this.end : this.here.end).path;
  }

  /** Where the line that is looked at left the game. */
  get inTheGame() {
    const game = new Set(this.end.path);
    return this.here.path.filter((branch) => game.has(branch)).at(-1) ?? this.root;
  }

  /** The part of the address that says where the viewer stands. */
  get hash() {
    const { key, isLoose } = this.game;
    const address = this.#place((leaf) => isLoose || leaf !== this.end);
    if (this.pageName !== this.#usual) address.set("page", this.pageName);
    if (key) address.set("key", key);
    return `#${address}`;
  }

  /** A link that anyone can open, with every line and no name. */
  get looseAddress() {
    return `/analysis#${this.#place(() => true)}`;
  }

  /**
   * @param {Branch} branch
   * @param {boolean} [wasPlayed]
   */
  look(branch, wasPlayed = false) {
    if (this.stage.isLeft) return;
    this.here = branch;
    this.#page.moved?.(wasPlayed);
    setAddress(location.pathname + location.search + this.hash);
    this.redraw();
  }

  /** @param {PageName} name */
  turnTo(name) {
    const here = name === "review" ? this.inTheGame : (this.#page.shown ?? this.here);
    this.#page.leave?.();
    [this.pageName, this.here] = [name, here];
    this.#page.enter?.();
    this.look(here, true);
  }

  /** @param {number} seat */
  nameOf(seat) {
    return this.game.names?.[seat - 1] ?? colourName(seat);
  }

  turnBoard() {
    this.#angle.turns += this.here.position.goals?.length === 4 ? 1 : 2;
    this.redraw();
  }

  redraw() {
    if (this.stage.isLeft) return;
    const { here, game, line } = this;
    const { mode = "", ...scene } = this.#page.scene();
    const [ply, isStepping] = [line.indexOf(here), mode === "explaining"];
    const isLast = ply === line.length - 1;
    const turns = turnsFor(here.position, Math.min(...(game.you?.length ? game.you : [1])));
    Object.assign(this.stage.main.dataset, { page: this.pageName, mode });
    this.stage.show({
      ...scene,
      title: game.title,
      terms: game.terms,
      tabs: this.#tabs(),
      looks: { ...scene.looks, turns: turns + this.#angle.turns },
      tools: [
        iconButton(t("More"), "menu", () => openMenu(this)),
        game.code
          ? iconButton(t("Share"), "share", () => shareGame(this))
          : iconButton(t("Set up a position"), "edit", () => openEditor(this)),
        iconButton(t("First position"), "first", () => this.look(this.root), !ply),
        iconButton(t("Previous move"), "back", () => this.#step(-1), !ply && !isStepping),
        iconButton(t("Next move"), "next", () => this.#step(1), isLast && !isStepping),
        iconButton(t("Latest position"), "last", () => this.look(line.at(-1) ?? here), isLast),
      ],
    });
    const played = line.slice(1);
    this.#moves.show(
      played.map(({ move }) => move),
      played.map(({ parent }) => parent?.position.turn ?? 1),
      ply,
      played.map((branch) => this.#review.markOf(branch)),
    );
  }

  get #page() {
    return this.#pages[this.pageName];
  }

  /** @param {(leaf: Branch) => boolean} isNamed */
  #place(isNamed) {
    const { end, path } = this.here;
    const { leaves } = this.root;
    const address = new URLSearchParams(
      leaves.filter(isNamed).map(({ record }) => ["line", record]),
    );
    address.set("at", `${leaves.indexOf(end)}.${path.length - 1}`);
    return address;
  }

  #tabs() {
    /** @type {[PageName, string][]} */
    const tabs = [
      ["replay", t("Replay")],
      ["review", t("Review")],
      ["analysis", t("Analysis")],
    ];
    return h(
      "div",
      { class: "pages" },
      tabs.map(([name, label]) =>
        h(
          "button",
          { "aria-pressed": name === this.pageName, onclick: () => this.turnTo(name) },
          label,
        ),
      ),
    );
  }

  /** @param {number} plies */
  #step(plies) {
    if (this.#page.stepper) return this.#page.stepper.step(plies);
    const { line } = this;
    const ply = Math.max(0, Math.min(line.indexOf(this.here) + plies, line.length - 1));
    this.look(line[ply] ?? this.here);
  }
}
