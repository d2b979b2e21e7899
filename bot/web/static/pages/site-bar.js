// The top of each page that has no board, with the ways to the others. A phone has those below.

/** @import { Child } from "../dom.js" */
/** @import { IconName } from "../icons.js" */
import { h } from "../dom.js";
import { drillTile } from "../home/drill-tile.js";
import { icon } from "../icons.js";
import { link } from "../navigation.js";
import { site } from "../store.js";
import { t } from "../texts.js";
import { iconButton, openSheet } from "../widgets.js";
import { discordButton, openSettings } from "./settings-sheet.js";

/** @param {Child} heading */
export function siteBar(heading) {
  /** @type {(path: string, name: IconName, words: string) => Child} */
  const tab = (path, name, words) =>
    link(path, { "aria-current": path === location.pathname ? "page" : null }, icon(name), words);
  return h(
    "header",
    { class: "bar" },
    heading,
    h(
      "nav",
      { class: "tabs", "aria-label": t("Pages") },
      tab("/", "home", t("Home")),
      tab("/games", "text", t("Games")),
      h("button", { "aria-haspopup": "dialog", onclick: openStudies }, icon("book"), t("Study")),
      tab("/profile", "person", t("Profile")),
    ),
    iconButton(t("Settings"), "settings", openSettings),
  );
}

/** @param {string} words */
export const pageTitle = (words) => h("h1", { tabindex: -1 }, h("bdi", {}, words));

/** For a page about someone, while there is nothing to say of them. */
export function nobodyYet() {
  const mayPlay = site.me || site.guests;
  return h(
    "div",
    { class: "card stack empty" },
    h(
      "p",
      {},
      mayPlay
        ? t("Play a game, and it will show here.")
        : t("To play here, press Touch board under one of the bot's boards in Discord."),
    ),
    link("/", { class: "button primary" }, mayPlay ? t("New game") : t("Home")),
    !site.me && discordButton(),
  );
}

function openStudies() {
  /** @type {(path: string, name: IconName, words: string) => Child} */
  const way = (path, name, words) => link(path, { class: "button" }, icon(name), words);
  openSheet(
    () => t("Study"),
    () => [
      ...site.games.map(({ name, title }) =>
        h(
          "div",
          { class: "stack ways", role: "group", "aria-label": title },
          h("p", { class: "note" }, title),
          h(
            "div",
            { class: "row" },
            way(`/path/${name}`, "mountain", t("Path")),
            way(`/learn/${name}`, "book", t("Tutorial")),
            way(`/puzzle/${name}`, "hint", t("Puzzle")),
            way(`/rush/${name}`, "cup", t("Rush")),
          ),
        ),
      ),
      h("div", { class: "row account" }, way("/analysis", "chart", t("Analysis")), drillTile()),
    ],
  );
}
