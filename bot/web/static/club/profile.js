// `/profile`: someone's ratings, results and rivals, and the leaderboards of their servers.

/** @import { Child } from "../dom.js" */
/** @import { Insights } from "../improving/types.js" */
/** @import { Screen } from "../navigation.js" */
import { classes, h, render } from "../dom.js";
import { icon } from "../icons.js";
import { insightCards } from "../improving/cards.js";
import { link } from "../navigation.js";
import { nobodyYet, pageTitle, siteBar } from "../pages/site-bar.js";
import { Refused, postPatiently } from "../server.js";
import { site } from "../store.js";
import { setTitle } from "../tab.js";
import { t } from "../texts.js";
import { iconButton, menu } from "../widgets.js";
import { ask, asked, gamesWith, hashOf } from "./address.js";
import { chart } from "./chart.js";

/** @typedef {[number, number, number]} Tally Won, drawn and lost. */

/**
 * @typedef {object} Profile From bot/web/club/profile.py.
 * @property {{title: string, pool: string, rating: number | string, note: string, chart: number[],
 *   levels?: Record<number, string>}[]} ratings
 * @property {{game: string, title: string, tally: Tally, apart: Tally | null, against: [string, Tally][]}[]} results
 * @property {{name: string, tally: Tally, rival: [number, number] | null}[]} rivals
 * @property {[string, string][]} clubs
 * @property {Insights} insights
 * @property {string} game The most played.
 */

/**
 * @typedef {object} Table
 * @property {{place: number, name: string, rating: number, provisional: boolean, wins: number,
 *   games: number, you: boolean}[]} rows
 * @property {number} page
 * @property {number} last
 * @property {string} [refusal]
 */

export async function open() {
  const screen = new ProfileScreen(site.me && (await postPatiently("profile")));
  await screen.loadTable();
  return screen;
}

/** @implements {Screen} */
class ProfileScreen {
  element = h("div", { class: "site profile" });
  /** @type {Table} */ #table = { rows: [], page: 0, last: 0 };
  #loads = 0;

  /** @param {Profile | null} profile */
  constructor(profile) {
    this.profile = profile;
  }

  get #chosen() {
    const { club, game, page = "" } = asked();
    const clubs = this.profile?.clubs ?? [];
    return {
      club: (clubs.find(([id]) => id === club) ?? clubs[0])?.[0] ?? "",
      game: site.games.find(({ name }) => name === game)?.name ?? this.profile?.game ?? "",
      page: /^\d{1,5}$/.test(page) ? Number(page) : 0,
    };
  }

  async loadTable() {
    if (!this.#chosen.club) return;
    const number = ++this.#loads;
    const table = await postPatiently("leaderboard", this.#chosen).catch((error) => {
      if (!(error instanceof Refused)) throw error;
      return { rows: [], page: 0, last: 0, refusal: error.message };
    });
    if (number === this.#loads) this.#table = table;
  }

  redraw() {
    setTitle(t("Profile"));
    const { profile } = this;
    render(
      this.element,
      siteBar(pageTitle(site.me?.name ?? t("Profile"))),
      h("main", {}, profile ? this.#parts(profile) : nobodyYet()),
    );
  }

  /** @param {Profile} profile */
  #parts({ ratings, results, rivals, clubs, insights }) {
    const rivalRows = rivals.map(({ name, tally, rival }) =>
      tallyRow(rival ? link(gamesWith(rival), {}, h("bdi", {}, name)) : name, tally),
    );
    return [
      !ratings.length && !results.length && !insights.games.length && nobodyYet(),
      ratings.length > 0 && section(t("Your ratings"), ratings.map(ratingCard)),
      insights.games.length > 0 && section(t("What to work on"), insightCards(insights)),
      results.length > 0 && section(t("Results"), results.map(resultCard)),
      h(
        "div",
        { class: "cards", "data-key": "people" },
        rivals.length > 0 &&
          section(
            t("Head to head"),
            h("div", { class: "card" }, tallies(t("Opponent"), rivalRows)),
          ),
        clubs.length > 0 && section(t("Leaderboard"), this.#leaderboard(clubs)),
      ),
      site.me?.guest && h("p", { class: "note" }, t("A guest is rated only against the AI.")),
      link("/devices", { class: "button devices-link" }, t("Devices")),
    ];
  }

  /** @param {[string, string][]} clubs */
  #leaderboard(clubs) {
    const { club, game } = this.#chosen;
    const { rows, page, last, refusal } = this.#table;
    const choose = (/** @type {object} */ changes) => {
      ask({ club, game, ...changes });
      void this.loadTable().then(() => this.element.isConnected && this.redraw());
    };
    /** @type {[string, string][]} */
    const games = site.games.map(({ name, title }) => [name, title]);
    const body = rows.map((row) =>
      h(
        "tr",
        { class: classes(row.you && "you"), "aria-current": row.you },
        h("td", {}, row.place),
        h("th", { scope: "row", class: "name" }, h("bdi", {}, row.name)),
        h(
          "td",
          {},
          h("b", {}, row.rating),
          row.provisional && h("abbr", { title: t("provisional") }, "?"),
        ),
        h("td", { class: "soft" }, `${row.wins}/${row.games}`),
      ),
    );
    return h(
      "div",
      { class: "card stack leaderboard" },
      h(
        "div",
        { class: "filters" },
        menu(t("Which table"), clubs, club, (chosen) => choose({ club: chosen })),
        menu(t("Game"), games, game, (chosen) => choose({ game: chosen })),
      ),
      rows.length
        ? h(
            "table",
            { class: "figures-table" },
            headings(["#", t("Name"), t("Rating"), t("Won")], 1),
            h("tbody", {}, body),
          )
        : h("p", { class: "note" }, refusal ?? t("Nobody is rated here yet.")),
      rows.some(({ provisional }) => provisional) &&
        h("p", { class: "note", "data-key": "key" }, `? ${t("provisional")}`),
      last > 0 &&
        h(
          "div",
          { class: "pager", "data-key": "pager" },
          iconButton(t("Previous"), "back", () => choose({ page: page - 1 }), page === 0),
          h("span", { role: "status" }, `${page + 1} / ${last + 1}`),
          iconButton(t("Next"), "next", () => choose({ page: page + 1 }), page === last),
        ),
    );
  }
}

/** @type {(title: string, cards: Child) => HTMLElement} */
const section = (title, cards) =>
  h("section", { "data-key": title }, h("h2", {}, title), h("div", { class: "cards" }, cards));

/** @type {(titles: string[], named: number) => HTMLElement} */
const headings = (titles, named) =>
  h(
    "thead",
    {},
    h(
      "tr",
      {},
      titles.map((it, at) => h("th", { scope: "col", class: at === named && "name" }, it)),
    ),
  );

/** @type {(title: string, rows: HTMLElement[]) => HTMLElement} */
const tallies = (title, rows) =>
  h(
    "table",
    { class: "figures-table" },
    headings([title, t("Won"), t("Drawn"), t("Lost")], 0),
    h("tbody", {}, rows),
  );

/** @type {(label: Child, tally: Tally) => HTMLElement} */
const tallyRow = (label, tally) =>
  h(
    "tr",
    {},
    h("th", { scope: "row", class: "name" }, label),
    tally.map((count) => h("td", { class: !count && "soft" }, count)),
  );

/** @param {Profile["ratings"][0]} rating */
function ratingCard({ title, pool, rating, note, chart: ratings, levels }) {
  return h(
    "div",
    { class: "card stack rating" },
    h(
      "div",
      { class: "rating-head" },
      h("span", { class: "lines" }, h("strong", {}, title), h("small", {}, h("bdi", {}, pool))),
      h("b", { class: levels && "in-words" }, rating),
    ),
    chart(ratings, levels),
    note && h("p", { class: "note" }, note),
  );
}

/** @param {Profile["results"][0]} results */
function resultCard({ game, title, tally, apart, against }) {
  const total = tally[0] + tally[1] + tally[2];
  const won = t("{share} won", { share: `${Math.round((100 * tally[0]) / total)}%` });
  const rows = [
    ...(against.length > 1 ? [tallyRow(t("All matches"), tally)] : []),
    ...against.map((it) => tallyRow(...it)),
    ...(apart ? [tallyRow(t("Pairs, crowds, handicaps"), apart)] : []),
  ];
  return h(
    "div",
    { class: "card stack" },
    link(
      `/games${hashOf({ game })}`,
      { class: "result-head" },
      h("strong", {}, title),
      h("span", { class: "note" }, total > 0 && won),
      icon("next"),
    ),
    h(
      "div",
      { class: "shares" },
      tally.map((count) => h("i", { style: `flex:${count}`, hidden: !count })),
    ),
    tallies(t("Opponent"), rows),
  );
}
