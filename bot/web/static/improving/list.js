// `/drills`: straight to the next mistake that is due, or else the list of them all.

/** @import { Screen } from "../navigation.js" */
/** @import { Drill, Pile } from "./types.js" */
import { classes, h, render } from "../dom.js";
import { setAddress } from "../kept.js";
import { link } from "../navigation.js";
import { nobodyYet, pageTitle, siteBar } from "../pages/site-bar.js";
import { postPatiently } from "../server.js";
import { site } from "../store.js";
import { setTitle } from "../tab.js";
import { t } from "../texts.js";
import { button, iconButton } from "../widgets.js";
import { pileCard } from "./cards.js";
import { addressOf, drop, forgetTries, open as openDrill } from "./drill.js";

/** @typedef {Pile & {next: Drill | null, drills: Drill[]}} Listing */

/** @param {string} [all] Asks for the list, whatever is due. */
export async function open(all) {
  const here = location.pathname;
  /** @type {Listing | null} */
  const listing = site.me && (await postPatiently("drills"));
  forgetTries();
  const next = !all && listing?.next;
  if (!next || location.pathname !== here) return new ListScreen(listing);
  setAddress(addressOf(next) + location.search);
  return openDrill(`${next.match}`, `${next.ply}`);
}

/** @implements {Screen} */
class ListScreen {
  element = h("div", { class: "site drills" });

  /** @param {Listing | null} listing */
  constructor(listing) {
    this.listing = listing;
  }

  redraw() {
    setTitle(t("Your mistakes"));
    render(
      this.element,
      siteBar(pageTitle(t("Your mistakes"))),
      h("main", {}, this.listing ? this.#parts(this.listing) : nobodyYet()),
    );
  }

  /** @param {Listing} listing */
  #parts(listing) {
    const action = listing.next
      ? link("/drills", { class: "button primary" }, t("Start"))
      : link("/games", { class: "button" }, t("Choose a game to review"));
    const rows = listing.drills.map((drill) => this.#row(drill));
    return [pileCard(listing, null, action), h("ul", { class: "cards" }, rows)];
  }

  /** @param {Drill} drill */
  #row(drill) {
    const isDropped = drill.status === "dropped";
    return h(
      "li",
      { class: classes("drill-row", isDropped && "dropped"), "data-key": addressOf(drill) },
      link(
        addressOf(drill),
        {},
        h(
          "span",
          { class: "lines" },
          h("strong", {}, drill.origin),
          h("small", {}, `${drill.title} · ${drill.solves}`),
        ),
        !isDropped &&
          h("span", { class: classes("badge", !drill.when && "lit") }, drill.when ?? t("Due")),
      ),
      isDropped
        ? button(t("Keep it"), () => this.#drop(drill, false), { kind: "quiet" })
        : iconButton(`${t("Drop it")}: ${drill.origin}`, "cross", () => this.#drop(drill, true)),
    );
  }

  /**
   * A dropped one keeps its row, so that a slip of the thumb can be undone.
   * @param {Drill} drill
   * @param {boolean} dropped
   */
  async #drop(drill, dropped) {
    Object.assign(drill, (await drop(drill, dropped)).drill);
    this.listing = { ...(await postPatiently("drills")), drills: this.listing?.drills };
    this.redraw();
  }
}
