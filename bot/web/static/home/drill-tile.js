// The way to someone's own mistakes, with how many are due.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { link } from "../navigation.js";
import { site } from "../store.js";
import { t } from "../texts.js";

export function drillTile() {
  const due = site.me?.drillsDue ?? 0;
  return link(
    "/drills",
    { class: "button drill-tile", "data-key": "drills" },
    icon("rotate"),
    t("Your mistakes"),
    due > 0 && h("span", { class: "badge lit" }, due),
  );
}
