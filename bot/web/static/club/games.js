// `/games`: someone's whole history, a page at a time.

/** @import { IconName } from "../icons.js" */
/** @import { Screen } from "../navigation.js" */
/** @import { Summary } from "../pages/types.js" */
import { classes, h, render } from "../dom.js";
import { gameList, opponents, smallBoard, standing } from "../home/game-list.js";
import { icon } from "../icons.js";
import { keep, kept } from "../kept.js";
import { link } from "../navigation.js";
import { nobodyYet, pageTitle, siteBar } from "../pages/site-bar.js";
import { firstWord, steadily } from "../pages/steady.js";
import { shortDate } from "../pages/times.js";
import { Refused, postPatiently } from "../server.js";
import { site, watch } from "../store.js";
import { setTitle } from "../tab.js";
import { t } from "../texts.js";
import { button, menu } from "../widgets.js";
import { yourGames } from "../your-games.js";
import { ask, asked, gamesWith, hashOf } from "./address.js";

/**
 * @typedef {Summary & {clock: string | null, rated: boolean, counted: boolean,
 *   handicap: string, change: number | null, level: string | null,
 *   rival: [number, number] | null}} Past
 */

/**
 * @typedef {object} Stretch From bot/web/club/history.py.
 * @property {Past[]} games
 * @property {number | null} newer
 * @property {number | null} older
 * @property {string | null} rival The name of the one that was asked for.
 * @property {{name: string, rival: [number, number]}[]} rivals
 */

/** @type {Stretch} */
const NOTHING = { games: [], newer: null, older: null, rival: null, rivals: [] };

export async function open() {
  const screen = new GamesScreen();
  if (site.me) await Promise.all([screen.load(), firstWord(["games"])]);
  screen.start();
  return screen;
}

/** @implements {Screen} */
class GamesScreen {
  element = h("div", { class: "site" });
  #leaving = new AbortController();
  #stretch = NOTHING;
  #refusal = "";
  #loads = 0;
  #isLoading = false;

  start() {
    const { signal } = this.#leaving;
    const keepUp = steadily(this.element, () => this.redraw(), signal);
    const latest = () => Math.max(0, ...yourGames().map(({ endedAt }) => endedAt ?? 0));
    let known = latest();
    const hear = async () => {
      if (latest() > known) {
        known = latest();
        await this.load();
      }
      keepUp();
    };
    watch(["topics"], hear, signal);
    // Back from a game, the list is where it was left.
    const [hash, top] = kept("games scroll") ?? [];
    keep("games scroll", null);
    if (hash === location.hash) requestAnimationFrame(() => signal.aborted || scrollTo(0, top));
  }

  leave() {
    this.#leaving.abort();
  }

  async load() {
    const number = ++this.#loads;
    let [stretch, refusal] = [NOTHING, ""];
    try {
      stretch = await postPatiently("games", wish());
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      refusal = error.message;
    }
    if (number !== this.#loads) return;
    [this.#stretch, this.#refusal, this.#isLoading] = [stretch, refusal, false];
  }

  redraw() {
    if (this.#leaving.signal.aborted) return;
    setTitle(t("Games"));
    render(
      this.element,
      siteBar(pageTitle(t("Games"))),
      h("main", {}, site.me ? this.#parts() : nobodyYet()),
    );
  }

  #parts() {
    const { games } = this.#stretch;
    const running = yourGames().filter(({ endedAt, call }) => !endedAt || call);
    const isFiltered = Object.values(filters()).some(Boolean);
    const remember = () => keep("games scroll", [location.hash, scrollY]);
    const none =
      this.#refusal ||
      (isFiltered ? t("No game fits these filters.") : t("No finished match yet."));
    return [
      running.length > 0 &&
        !this.#stretch.newer &&
        h(
          "section",
          { class: "compact", "data-key": "open" },
          h("h2", {}, t("In play")),
          gameList(running),
        ),
      h("h2", {}, t("Your history")),
      this.#filters(),
      h(
        "p",
        { class: "unseen", role: "status", "data-key": "count" },
        !this.#isLoading && t("Games shown: {count}", { count: games.length }),
      ),
      games.length
        ? h(
            "ul",
            { class: "history", "aria-busy": this.#isLoading },
            games.map((game) => pastGame(game, remember)),
          )
        : h(
            "div",
            { class: "card stack empty", "data-key": "none" },
            h("p", {}, none),
            isFiltered
              ? button(t("Show all"), () => this.#filter({}))
              : link("/", { class: "button primary" }, t("New game")),
          ),
      this.#pager(),
    ];
  }

  #filters() {
    const now = filters();
    const { rival, rivals } = this.#stretch;
    /** @type {(label: string, name: keyof typeof now, options: string[][]) => HTMLElement} */
    const filter = (label, name, options) =>
      menu(
        label,
        /** @type {[string, string][]} */ ([["", t("All")], ...options]),
        now[name],
        (value) => this.#filter({ ...now, [name]: value }),
      );
    return h(
      "div",
      { class: "filters", role: "search", "data-key": "filters" },
      filter(
        t("Game"),
        "game",
        site.games.map(({ name, title }) => [name, title]),
      ),
      filter(t("Result"), "result", [
        ["win", t("You won")],
        ["draw", t("Draw")],
        ["loss", t("You lost")],
        ["uncounted", t("Not counted")],
      ]),
      filter(t("Opponent"), "with", [
        ["people", t("People")],
        ["ai", t("The AI")],
        ["apart", t("Pairs, crowds, handicaps")],
        ...(now.with.includes(".") ? [[now.with, rival ?? "…"]] : []),
        ...rivals.map((it) => [it.rival.join("."), it.name]).filter(([it]) => it !== now.with),
      ]),
      filter(t("Rated"), "rated", [
        ["yes", t("Rated")],
        ["no", t("Unrated")],
      ]),
    );
  }

  /** @param {Record<string, string>} fields */
  #filter(fields) {
    ask(fields);
    this.#isLoading = true;
    this.redraw();
    void this.load().then(() => this.redraw());
  }

  #pager() {
    const { newer, older } = this.#stretch;
    /** @type {(words: string, name: IconName, from: object, is: number | null) => HTMLElement} */
    const way = (words, name, from, is) => {
      const isEnd = name === "first" || name === "last";
      const content = isEnd
        ? [icon(name)]
        : name === "back"
          ? [icon(name), words]
          : [words, icon(name)];
      const attributes = { class: classes("button", isEnd && "end"), "aria-label": words };
      return is
        ? link(`/games${hashOf({ ...filters(), ...from })}`, attributes, content)
        : h("button", { ...attributes, disabled: true }, content);
    };
    return (
      Boolean(newer || older) &&
      h(
        "nav",
        { class: "pager", "aria-label": t("Your history") },
        way(t("Newest"), "first", {}, newer),
        way(t("Newer"), "back", { after: newer }, newer),
        way(t("Older"), "next", { before: older }, older),
        way(t("Oldest"), "last", { after: 0 }, older),
      )
    );
  }
}

/** Those of the address. What no menu offers is left out, so the menus always tell the truth. */
function filters() {
  const { game = "", result = "", with: company = "", rated = "" } = asked();
  const only = (/** @type {string} */ value, /** @type {RegExp} */ known) =>
    known.test(value) ? value : "";
  return {
    game: site.games.some(({ name }) => name === game) ? game : "",
    result: only(result, /^(win|draw|loss|uncounted)$/),
    with: only(company, /^(people|ai|apart|\d{1,15}\.[1-4])$/),
    rated: only(rated, /^(yes|no)$/),
  };
}

function wish() {
  const { game, result, with: company, rated } = filters();
  const { before, after } = asked();
  const start = after ?? before ?? "";
  return {
    game: game || null,
    result: result || null,
    people: { people: true, ai: false }[company] ?? null,
    apart: company === "apart",
    rated: rated ? rated === "yes" : null,
    rival: company.includes(".") ? company.split(".").map(Number) : null,
    start: /^\d{1,15}$/.test(start) ? Number(start) : 0,
    older: after === undefined,
  };
}

/**
 * @param {Past} game
 * @param {() => void} remember
 */
function pastGame(game, remember) {
  const { change, rival } = game;
  const kind = game.rated ? t("Rated") : game.outcome && !game.counted && t("Not counted");
  const more = t("Games with {name}", { name: game.names.join(", ") });
  return h(
    "li",
    { "data-key": game.id, onpointerdown: remember, onkeydown: remember },
    link(
      `/m/${game.id}`,
      {},
      smallBoard(game),
      h(
        "span",
        { class: "lines" },
        h("strong", {}, opponents(game)),
        h(
          "small",
          {},
          [game.title, game.level, game.handicap, kind, game.clock].filter(Boolean).join(" · "),
        ),
        h(
          "small",
          { class: "outcome" },
          standing(game),
          change !== null && h("b", {}, change < 0 ? `−${-change}` : change ? `+${change}` : "±0"),
          h("span", {}, shortDate(game.endedAt ?? 0)),
        ),
      ),
    ),
    game.position.ply > 0 &&
      link(
        `/m/${game.id}/review`,
        { class: "icon-button review", "aria-label": t("Review"), title: t("Review") },
        icon("chart"),
      ),
    rival &&
      !filters().with.includes(".") &&
      link(
        gamesWith(rival),
        { class: "icon-button", "aria-label": more, title: more },
        icon("people"),
      ),
  );
}
