// A rating or an accuracy after each game, as a line.

import { h, svg } from "../dom.js";
import { t } from "../texts.js";

/**
 * @param {number[]} ratings Oldest first.
 * @param {Record<number, string>} [levels] What practice ratings equal, which then leads.
 * @param {{title?: string, unit?: string}} [of] For other figures than ratings.
 */
export function chart(ratings, levels, { title = t("Rating after each match"), unit = "" } = {}) {
  if (ratings.length < 2) return null;
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  const height = (/** @type {number} */ rating) =>
    high > low ? (100 * (high - rating)) / (high - low) : 50;
  const line = ratings
    .map((it, at) => `${(100 * at) / (ratings.length - 1)} ${height(it)}`)
    .join("L");
  const named = (rating = 0) => (levels ? `${levels[rating]} (${rating})` : rating + unit);
  const words = t("From {first} to {last}. Lowest {low}, highest {high}.", {
    first: named(ratings[0]),
    last: named(ratings.at(-1)),
    low: named(low),
    high: named(high),
  });
  return h(
    "div",
    {
      class: "rating-chart",
      role: "img",
      "aria-label": `${title}: ${words}`,
    },
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      svg("path", { class: "area", d: `M0 100L${line}V100z` }),
      svg("path", { class: "curve", d: `M${line}` }),
    ),
    h("small", {}, named(high)),
    h("small", {}, named(low)),
  );
}
