// The way to the map, which says how far someone has come.

/** @import { Game } from "../pages/types.js" */
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { link } from "../navigation.js";
import { t } from "../texts.js";

/** @param {Game} game */
export function pathTile({ name, path }) {
  return link(
    `/path/${name}`,
    { class: "card path-tile", "data-key": "path" },
    icon("mountain"),
    h(
      "span",
      { class: "lines" },
      h("strong", {}, t("Path")),
      h("small", {}, path.words),
      h("i", { class: "climbed", style: `--share:${100 * path.share}%` }),
    ),
    icon("next"),
  );
}
