// The first screen: the games that wait for you, the people who wait for anyone, and a new game.

/** @import { Screen } from "../navigation.js" */
import { h, render } from "../dom.js";
import { figure, icon } from "../icons.js";
import { line } from "../line.js";
import { link } from "../navigation.js";
import { discordButton } from "../pages/settings-sheet.js";
import { siteBar } from "../pages/site-bar.js";
import { firstWord, steadily } from "../pages/steady.js";
import { post } from "../server.js";
import { greet } from "../session.js";
import { site, state, watch } from "../store.js";
import { setTitle } from "../tab.js";
import { t } from "../texts.js";
import { button, complain } from "../widgets.js";
import { callingGames, yourGames } from "../your-games.js";
import { drillTile } from "./drill-tile.js";
import { gameList } from "./game-list.js";
import { NewGame } from "./new-game.js";
import { openSeeks } from "./open-seeks.js";

const MINUTE_MILLISECONDS = 60_000;

export async function openHome() {
  const screen = new HomeScreen();
  if (site.me) await firstWord(["games", "seeks", "tournaments"]);
  return screen;
}

/** @implements {Screen} */
class HomeScreen {
  element = h("div", { class: "site home" });
  #newGame = new NewGame(() => this.redraw());
  #leaving = new AbortController();

  constructor() {
    const { signal } = this.#leaving;
    const keepUp = steadily(this.element, () => this.redraw(), signal);
    watch(["site", "topics"], keepUp, signal);
    if (!site.me) return;
    for (const topic of ["seeks", "tournaments"]) line.follow(topic, () => {}, signal);
    const timer = setInterval(keepUp, MINUTE_MILLISECONDS);
    signal.addEventListener("abort", () => clearInterval(timer));
    // The level of an even game moves with each result.
    greet().catch(complain);
  }

  leave() {
    this.#leaving.abort();
  }

  redraw() {
    const calling = callingGames().length;
    setTitle(calling ? `${t("Your turn")} · wallgo` : "wallgo");
    const games = yourGames();
    render(
      this.element,
      siteBar(
        h(
          "h1",
          { class: "brand", tabindex: -1 },
          figure("pawn-1"),
          figure("wallgo-upright-2", 50),
          "wallgo",
        ),
      ),
      h(
        "main",
        { class: games.length > 0 && "busy" },
        h(
          "p",
          { class: "unseen", role: "status" },
          calling > 0 && t("Games that wait for you: {count}", { count: calling }),
        ),
        h(
          "div",
          { class: "waiting" },
          games.length > 0 &&
            h(
              "section",
              { class: "yours", "data-key": "yours" },
              h("h2", {}, t("Your games")),
              gameList(games),
            ),
          Boolean(site.me?.drillsDue) && drillTile(),
          tournaments(),
          openSeeks(),
        ),
        h("div", { class: "fresh" }, this.#fresh()),
      ),
    );
  }

  #fresh() {
    const mayPlay = site.me || site.guests;
    return [
      h("h2", {}, t("New game")),
      h("div", { class: "games", role: "group", "aria-label": t("Game") }, this.#newGame.cards()),
      h(
        "div",
        { class: "stack starting" },
        mayPlay
          ? this.#newGame.starters()
          : h(
              "p",
              { class: "card" },
              t("To play here, press Touch board under one of the bot's boards in Discord."),
            ),
        !mayPlay && discordButton(),
        !mayPlay && this.#newGame.path(),
        !mayPlay && this.#newGame.studies(),
        site.demo &&
          button(t("Try the bot in a simulated Discord"), openDemo, { icon: "say", kind: "quiet" }),
      ),
    ];
  }
}

function tournaments() {
  /** @type {{id: number, title: string, status: string}[]} */
  const listed = state.topics.tournaments?.data ?? [];
  const chips = listed.map(({ id, title, status }) =>
    h(
      "li",
      { "data-key": id },
      link(
        `/t/${id}`,
        { class: "chip" },
        icon("cup"),
        h("span", { class: "lines" }, h("strong", {}, h("bdi", {}, title)), h("small", {}, status)),
      ),
    ),
  );
  return (
    chips.length > 0 &&
    h(
      "section",
      { "data-key": "tournaments" },
      h("h2", {}, t("Tournaments")),
      h("ul", { class: "strip live" }, chips),
    )
  );
}

async function openDemo() {
  location.assign((await post("demo")).address);
}
