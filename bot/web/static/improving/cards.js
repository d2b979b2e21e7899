// What to work on, as the cards of someone's profile.

/** @import { Child } from "../dom.js" */
/** @import { Figures, Insights, Pile } from "./types.js" */
import { hashOf } from "../club/address.js";
import { chart } from "../club/chart.js";
import { classes, h } from "../dom.js";
import { icon } from "../icons.js";
import { link } from "../navigation.js";
import { t } from "../texts.js";

/** @param {Insights} insights */
export function insightCards({ pile, games }) {
  const heading = link(
    "/drills/all",
    { class: "result-head" },
    h("strong", {}, t("Your mistakes")),
    icon("next"),
  );
  const start = pile.due > 0 && link("/drills", { class: "button primary" }, t("Start"));
  return [pileCard(pile, heading, start), games.map(gameCard)];
}

/**
 * @param {Pile} pile
 * @param {Child} heading
 * @param {Child} action
 */
export function pileCard({ counts, outlook }, heading, action) {
  return h(
    "div",
    { class: "card stack pile" },
    heading,
    counts.some(([, count]) => count) &&
      h(
        "ul",
        { class: "counts" },
        counts.map(([name, count]) => h("li", {}, h("b", {}, count), " ", h("small", {}, name))),
      ),
    h("p", { class: "note" }, outlook),
    action,
  );
}

/** @param {Figures} figures */
function gameCard(figures) {
  const { game, title, basis, accuracy, accuracies, trend, phases, weakness, themes } = figures;
  if (accuracy === null) return tooFewCard(figures);
  const puzzles = themes.map(({ theme, name, misses }) =>
    link(
      `/puzzle/${game}${hashOf({ theme })}`,
      { class: "theme" },
      h("span", { class: "lines" }, h("strong", {}, name), h("small", {}, misses)),
      h("span", { class: "badge lit" }, t("Puzzles")),
    ),
  );
  return h(
    "div",
    { class: "card stack insight" },
    h(
      "div",
      { class: "rating-head" },
      h("span", { class: "lines" }, h("strong", {}, title), h("small", {}, t("Accuracy"))),
      h("b", {}, `${accuracy}%`),
    ),
    chart(accuracies, undefined, { title: t("Accuracy in each game"), unit: "%" }),
    h("p", { class: "note" }, basis, " ", trend),
    h("ul", { class: "phases" }, phases.map(phaseRow)),
    weakness && h("p", { class: "note" }, weakness),
    themes.length > 0 && h("div", { class: "themes" }, h("h3", {}, t("Missed most")), puzzles),
  );
}

/** @param {Figures["phases"][0]} phase */
function phaseRow({ name, accuracy, isWeakest }) {
  return h(
    "li",
    { class: classes(isWeakest && "weakest") },
    h("span", {}, name),
    h("span", { class: "meter" }, h("i", { style: `width:${accuracy}%` })),
    h("b", {}, `${accuracy}%`),
  );
}

/** @param {Figures} figures */
function tooFewCard({ game, title, basis, progress: [done, needed] }) {
  const steps = Array.from({ length: needed }, (_, at) => h("i", { class: at < done && "done" }));
  return h(
    "div",
    { class: "card stack insight" },
    link(
      `/games${hashOf({ game })}`,
      { class: "result-head" },
      h("strong", {}, title),
      h("span", { class: "note" }, t("Games")),
      icon("next"),
    ),
    h("div", { class: "reviewed" }, steps),
    h("p", { class: "note" }, basis),
  );
}
