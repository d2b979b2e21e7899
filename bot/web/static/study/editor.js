// The position editor, for a picture or a wooden board that has no record.

/** @import { Draft, Picker, Point } from "../board/types.js" */
/** @import { Screen } from "../navigation.js" */
import { isOnBoard } from "../board/geometry.js";
import { placeOf, squareAt } from "../board/notation.js";
import { h } from "../dom.js";
import { keep, kept } from "../kept.js";
import { go, lineHash, secretInAddress } from "../navigation.js";
import { Refused, postPatiently } from "../server.js";
import { settings } from "../settings.js";
import { share } from "../sharing/open.js";
import { site } from "../store.js";
import { colourName, t } from "../texts.js";
import { button, choices, complain, iconButton, menu, openSheet, toggle } from "../widgets.js";
import { Sketch } from "./sketch.js";
import { Stage } from "./stage.js";

const FENCES_IN_THE_BOX = 20;

/** @param {string} record */
const sketchOf = async (record) => new Sketch(await postPatiently("analysis/editable", { record }));

export async function open() {
  const usual = () => sketchOf(`${settings.game} 2:`);
  const record = secretInAddress("line");
  const name = `sketch ${record}`;
  const begun = kept(name);
  if (begun) return new EditorScreen(name, Sketch.from(begun.sketch), begun.tool);
  const instead = (/** @type {unknown} */ error) => (complain(error), usual());
  return new EditorScreen(name, await (record ? sketchOf(record).catch(instead) : usual()));
}

/**
 * @implements {Screen}
 * @implements {Picker}
 */
class EditorScreen {
  #stage = new Stage("editor", () => {}, { pick: () => this });
  /** @type {"pawns" | "flat" | "upright"} */ #tool;
  /** @type {string | null} */ #pawn = null;
  /** @type {Point | null} */ #carriedAt = null;
  #complaint = "";
  element = this.#stage.element;

  /**
   * @param {string} name What the sketch is kept as.
   * @param {Sketch} sketch
   * @param {"pawns" | "flat" | "upright"} [tool]
   */
  constructor(name, sketch, tool = "pawns") {
    this.name = name;
    this.#tool = tool;
    this.sketch = sketch;
  }

  leave() {
    this.#stage.leave();
  }

  redraw() {
    const { sketch } = this;
    /** @type {["pawns" | "flat" | "upright", string][]} */
    const tools = [
      ["pawns", t("Pawns")],
      ["flat", t("Across")],
      ["upright", t("Upright")],
    ];
    /** @type {[number, string][]} */
    const seats = sketch.seats.map((seat) => [seat, colourName(seat)]);
    this.#stage.show({
      title: t("Set up a position"),
      terms: [
        this.#game?.title ?? "",
        t("{count} players", { count: seats.length }),
        ...this.#handicap,
      ],
      position: sketch.position(sketch.seatOn(this.#pawn) || sketch.turn),
      looks: { projected: false },
      below: [
        choices(t("Edit"), tools, this.#tool, (tool) => this.#change(() => (this.#tool = tool))),
        choices(t("To move"), seats, sketch.turn, (seat) =>
          this.#change(() => (sketch.turn = seat)),
        ),
        ...this.#hands(),
        h(
          "div",
          { class: "row" },
          button(t("Options"), () => this.#openOptions(), { icon: "settings" }),
          iconButton(t("Share"), "share", () => this.#share()),
          button(t("Analyse"), () => this.#finish(), { icon: "tick", kind: "primary" }),
        ),
      ],
    });
  }

  /** @returns {Draft} */
  draft() {
    const pawn = this.#pawn;
    const asPawns = pawn ? t("Choose a square.") : t("Tap or drag a pawn to move it.");
    const usual =
      this.#tool === "pawns" ? asPawns : t("Tap a line to build there, or to clear it.");
    return {
      prompt: this.#complaint || usual,
      warning: Boolean(this.#complaint),
      controls: [],
      selected: pawn,
      carried: pawn && this.#carriedAt ? { from: pawn, at: this.#carriedAt } : null,
    };
  }

  /**
   * @param {string} square
   * @param {Point | null} at None from the keyboard, which means the line above or to the right.
   */
  tap(square, at) {
    const { sketch } = this;
    const [pawn, tool] = [this.#pawn, this.#tool];
    this.#change(() => {
      if (tool !== "pawns") sketch.toggle(sketch.wallNear(at ?? placeOf(square), tool === "flat"));
      else if (pawn) sketch.movePawn(pawn, square);
      else if (sketch.seatOn(square)) this.#pawn = square;
    });
    return true;
  }

  /** @param {Point} at */
  grab(at) {
    if (!this.sketch.seatOn(squareAt(at))) return false;
    this.#change(() => ([this.#pawn, this.#carriedAt] = [squareAt(at), at]));
    return true;
  }

  /** @param {Point} at */
  drag(at) {
    this.#carriedAt &&= at;
  }

  /** @param {Point | null} at */
  drop(at) {
    const pawn = this.#pawn;
    const lands = pawn && at && isOnBoard(at, this.sketch.start.size);
    this.#change(() => lands && this.sketch.movePawn(pawn, squareAt(at)));
  }

  cancel() {
    this.#change(() => {});
  }

  get #handicap() {
    const { handicap } = this.sketch;
    const named = this.#game?.handicaps.filter(([value]) => handicap && value === `${handicap}`);
    return named?.map(([, name]) => name) ?? [];
  }

  get #game() {
    return site.games.find(({ name }) => name === this.sketch.start.game);
  }

  /** @param {() => unknown} edit */
  #change(edit) {
    [this.#pawn, this.#carriedAt, this.#complaint] = [null, null, ""];
    edit();
    keep(this.name, { sketch: this.sketch, tool: this.#tool });
    this.redraw();
  }

  /** The fences in each hand, or the breakers that are spent. */
  #hands() {
    const { sketch } = this;
    const { stock, used } = sketch;
    const most = FENCES_IN_THE_BOX / sketch.seats.length;
    /** @type {[string, string][]} */
    const counts = Array.from({ length: most + 1 }, (_, count) => [`${count}`, `${count}`]);
    const hand = (/** @type {number} */ seat) =>
      stock
        ? menu(colourName(seat), counts, `${stock[seat - 1]}`, (count) =>
            this.#change(() => sketch.count(seat, Number(count))),
          )
        : toggle(colourName(seat), !used.includes(seat), (unspent) =>
            this.#change(() => {
              sketch.used = unspent ? used.filter((other) => other !== seat) : [...used, seat];
            }),
          );
    if (!stock && !sketch.switches.length) return [];
    const label = stock ? t("Fences left") : t("Breaker left");
    const hands = h("div", {}, sketch.seats.map(hand));
    sketch.seats.forEach((seat) => hands.children[seat - 1]?.classList.add(`seat-${seat}`));
    return [
      h(
        "div",
        { class: "field hands", role: "group", "aria-label": label },
        h("span", {}, label),
        hands,
      ),
    ];
  }

  #openOptions() {
    openSheet(
      () => t("Options"),
      ({ close, redraw }) => {
        const { sketch } = this;
        const game = this.#game;
        const count = sketch.seats.length;
        const anew = async (/** @type {string} */ setup) => {
          this.sketch = await sketchOf(`${setup}:`);
          this.cancel();
          redraw();
        };
        const apply = (/** @type {() => unknown} */ edit) => (this.#change(edit), redraw());
        /** @type {[string, string][]} */
        const games = site.games.map(({ name, title }) => [name, title]);
        /** @type {[number, string][]} */
        const counts = game?.players.map((players) => [players, `${players}`]) ?? [];
        const handicaps = game?.handicaps.filter(([value]) => value !== "auto") ?? [];
        const switches = game?.switches.map(({ word, label }) =>
          toggle(label, sketch.switches.includes(word), (on) =>
            apply(
              () =>
                (sketch.switches = [
                  ...sketch.switches.filter((w) => w !== word),
                  ...(on ? [word] : []),
                ]),
            ),
          ),
        );
        return [
          choices(t("Game"), games, sketch.start.game, (name) => anew(`${name} 2`)),
          choices(t("Players"), counts, count, (players) =>
            anew(`${sketch.start.game} ${sketch.rules ?? ""} ${players}`),
          ),
          game &&
            sketch.rules &&
            choices(t("Rules"), game.rules, sketch.rules, (rules) =>
              apply(() => (sketch.rules = rules)),
            ),
          ...(switches ?? []),
          count === 2 &&
            menu(t("Handicap"), handicaps, `${sketch.handicap}`, (size) =>
              apply(() => sketch.setHandicap(Number(size))),
            ),
          button(t("Clear all walls"), () => (close(), this.#change(() => sketch.clear()))),
        ];
      },
    );
  }

  async #share() {
    // Read first, so that a position that cannot be is refused at once.
    const { setup } = await postPatiently("analysis/line", { record: this.sketch.record });
    await share({ record: `${setup}:` });
  }

  async #finish() {
    const { record } = this.sketch;
    try {
      await postPatiently("analysis/line", { record });
      if (this.#stage.isLeft) return;
      keep(this.name, { sketch: this.sketch, tool: this.#tool, isFinished: true });
      go("/analysis", { hash: lineHash(record) });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.#change(() => (this.#complaint = error.message));
    }
  }
}
