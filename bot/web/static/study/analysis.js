// The analysis board. Its variations live in the address, so a reload or a link keeps them.

/** @import { Screen } from "../navigation.js" */
/** @import { Line } from "./types.js" */
import { after, partsOf } from "../board/notation.js";
import { classes, h } from "../dom.js";
import { entry, setAddress } from "../kept.js";
import { MoveList } from "../pages/move-list.js";
import { Refused, postPatiently } from "../server.js";
import { settings } from "../settings.js";
import { sound } from "../sound.js";
import { t } from "../texts.js";
import { button, iconButton, toast } from "../widgets.js";
import { openAnalysisMenu, openEditor } from "./viewer-menu.js";
import { bestMoves, evaluationBar } from "./evaluation.js";
import { Oracle } from "./oracle.js";
import { Stage, fencesLeft, heading, tryToBeSomeone } from "./stage.js";
import { Stepper } from "./stepper.js";
import { Branch } from "./tree.js";

/** A reload asks for each line, which must stay well within a minute's requests. */
const MOST_LINES = 50;

export async function open() {
  const address = new URLSearchParams(location.hash.slice(1));
  const records = address.getAll("line");
  if (records.length > MOST_LINES) sayItIsFull();
  const read = (/** @type {string} */ record) => postPatiently("analysis/line", { record });
  const skip = (/** @type {unknown} */ error) => {
    // Going on without a line that is sound would take it out of the address.
    if (!(error instanceof Refused) || error.status >= 429) throw error;
    toast(error.message);
    return [];
  };
  const asked = records.slice(0, MOST_LINES).map((record) => read(record).catch(skip));
  /** @type {Line[]} */
  const lines = (await Promise.all(asked)).flat();
  const [first = await read(`${settings.game} 2:`), ...others] = lines;
  await tryToBeSomeone();
  const root = Branch.rootOf(first);
  const ends = [first, ...others]
    .filter(({ setup }) => setup === first.setup)
    .map((line) => root.growLine(line));
  const [line = 0, ply = Infinity] = address.get("at")?.split(".").map(Number) ?? [];
  const end = ends[line] ?? root.end;
  return new AnalysisScreen(root, end.path[ply] ?? end, first.terms);
}

function sayItIsFull() {
  toast(t("An analysis holds {count} lines. Delete one first.", { count: MOST_LINES }));
}

/** @implements {Screen} */
export class AnalysisScreen {
  #moves = new MoveList((ply) => this.look(this.here.end.path[ply] ?? this.here));
  #stage = new Stage("analysis", (move) => this.#play(move), { moves: this.#moves.element });
  #oracle = new Oracle(() => this.redraw());
  /** @type {Stepper | null} */ #why = null;
  #angle = entry("angle", { turns: 0 });
  element = this.#stage.element;

  /**
   * @param {Branch} root
   * @param {Branch} here
   * @param {string[]} terms
   */
  constructor(root, here, terms) {
    this.root = root;
    this.here = here;
    this.terms = terms;
    this.#stage.onStep((plies) => this.#step(plies));
    this.#oracle.lookAt(here, true);
  }

  leave() {
    this.#stage.leave();
    this.#oracle.lookAt(null);
  }

  /** The part of the address that holds the study. */
  get hash() {
    const { end, path } = this.here;
    const { leaves } = this.root;
    const address = new URLSearchParams(leaves.map(({ record }) => ["line", record]));
    address.set("at", `${leaves.indexOf(end)}.${path.length - 1}`);
    return `#${address}`;
  }

  /**
   * @param {Branch} branch
   * @param {boolean} [atOnce]
   */
  look(branch, atOnce = false) {
    if (this.#stage.isLeft) return;
    [this.here, this.#why] = [branch, null];
    this.#oracle.lookAt(branch, atOnce);
    setAddress(location.pathname + location.search + this.hash);
    this.redraw();
  }

  turnBoard() {
    this.#angle.turns += this.here.position.goals?.length === 4 ? 1 : 2;
    this.redraw();
  }

  redraw() {
    const { here, terms } = this;
    const why = this.#why;
    const line = here.end.path.slice(1);
    const movers = line.map(({ parent }) => parent?.position.turn ?? 1);
    const looks = why?.frame.looks ?? {
      advice: here.best?.[0]?.moves[0],
      winners: here.details?.winners,
      // Holds the prompt's place, so that the page does not jump while the legal moves are fetched.
      status: here.position.turn ? " " : "",
    };
    const act = {
      play: (/** @type {string} */ move) => this.#play(move),
      explain: (/** @type {string} */ move) => this.#explain(move),
    };
    const position = why?.frame.position ?? here.details?.position ?? here.position;
    this.#stage.show({
      title: t("Analysis"),
      terms,
      position,
      looks: { ...looks, turns: this.#angle.turns },
      above: [evaluationBar(here), this.#variations(), fencesLeft(position)],
      below: why
        ? [
            heading("", why.words),
            why.controls(),
            button(t("Back to the analysis"), () => this.look(here)),
          ]
        : bestMoves(here, this.#oracle.refusal, act),
      tools: [
        iconButton(t("More"), "menu", () => openAnalysisMenu(this)),
        iconButton(t("Set up a position"), "edit", () => openEditor(this)),
        iconButton(t("First position"), "first", () => this.look(this.root), !here.parent),
        iconButton(t("Previous move"), "back", () => this.#step(-1), !here.parent && !why),
        iconButton(t("Next move"), "next", () => this.#step(1), here === here.end && !why),
        iconButton(t("Latest position"), "last", () => this.look(here.end), here === here.end),
      ],
    });
    this.#stage.main.classList.toggle("explaining", why !== null);
    this.#moves.show(
      line.map(({ move }) => move),
      movers,
      here.path.length - 1,
    );
  }

  /** The moves that were tried at the nearest fork. */
  #variations() {
    const path = this.here.path;
    const fork = path.filter(({ children }) => children.length > 1).at(-1);
    if (!fork) return null;
    const choices = fork.children.map((child) =>
      h(
        "button",
        {
          "data-key": child.move,
          class: classes(`seat-${fork.position.turn}`),
          "aria-pressed": path.includes(child),
          onclick: () => this.look(child),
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

  /** @param {number} plies */
  #step(plies) {
    if (this.#why) return this.#why.step(plies);
    const line = this.here.end.path;
    const ply = Math.max(0, Math.min(this.here.path.length - 1 + plies, line.length - 1));
    this.look(line[ply] ?? this.here);
  }

  /** @param {string} move */
  #play(move) {
    const { children } = this.here;
    const branches = children.length && !children.some((child) => child.move === move);
    if (branches && this.root.leaves.length >= MOST_LINES) {
      sayItIsFull();
      return this.redraw();
    }
    sound(partsOf(move).wall ? "wall" : "pawn");
    this.look(this.here.grow(move, after(this.here.position, move)), true);
  }

  /** @param {string} move */
  async #explain(move) {
    const { here } = this;
    const reason = await postPatiently("analysis/why", { record: here.record, move });
    if (here === this.here) this.#why = new Stepper(reason, () => this.redraw());
    this.redraw();
  }
}
