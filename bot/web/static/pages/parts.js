// What several screens show.

/** @import { Game, Options } from "./types.js" */
import { h } from "../dom.js";
import { figure, icon } from "../icons.js";
import { keep, kept, recall, remember } from "../kept.js";
import { link } from "../navigation.js";
import { postPatiently } from "../server.js";
import { site } from "../store.js";
import { t } from "../texts.js";
import { button, choices, copyable, iconButton, menu, textField, toggle } from "../widgets.js";
import { discordButton, openSettings } from "./settings-sheet.js";

/**
 * @param {string} title
 * @param {string[]} [terms]
 */
export function topBar(title, terms = []) {
  return [
    link("/", { class: "icon-button", "aria-label": t("Home") }, icon("home")),
    h(
      "div",
      { class: "titles" },
      h("h1", { tabindex: -1 }, title),
      terms.length > 0 && h("p", {}, terms.join(" · ")),
    ),
    iconButton(t("Settings"), "settings", openSettings),
  ];
}

/**
 * @param {string} words
 * @param {boolean} [retry]
 */
export function deadEnd(words, retry = false) {
  return h(
    "main",
    { class: "dead-end stack" },
    figure("rubble-flat", 50),
    h("h1", { tabindex: -1 }, words),
    retry
      ? button(t("Try again"), () => location.reload(), { kind: "primary" })
      : link("/", { class: "button primary" }, t("Home")),
    !retry && discordButton(),
  );
}

/** The name that a guest is to play under. Empty while they have chosen none. */
export function typedName() {
  const name = site.me?.name ?? "";
  return kept("name") ?? (name === t("Guest") ? "" : name);
}

export function nameField() {
  const attributes = { placeholder: t("Guest"), maxlength: 32, autocomplete: "nickname" };
  const type = (/** @type {string} */ name) => keep("name", name);
  return (!site.me || site.me.guest) && textField(t("Your name"), typedName(), type, attributes);
}

/**
 * @param {Game} game
 * @param {number} players
 * @param {Options} options
 * @param {(changes: Partial<Options>) => unknown} choose
 * @param {boolean} [fixed] Whether the rules are settled already.
 */
export function optionFields(game, players, options, choose, fixed = false) {
  const switches = game.switches.map(({ word, label, usual }) =>
    toggle(label, options.switches[word] ?? usual.includes(players), (on) =>
      choose({ switches: { ...options.switches, [word]: on } }),
    ),
  );
  const handicap = options.handicap ?? "0";
  // Whoever has the help moves first, so one choice settles both.
  const isHelped = handicap !== "0" && !fixed;
  /** @type {[string, string][]} */
  const orders = [
    ["me", isHelped ? t("You") : t("First")],
    ["last", isHelped ? t("Opponent") : t("Last")],
    ["random", handicap !== "0" ? t("By rating") : t("Random")],
  ];
  const rules = options.rules ?? game.rules[0]?.[0] ?? "";
  return [
    toggle(t("Pairs: two against two"), options.side === "pair", (on) =>
      choose({ side: on ? "pair" : null }),
    ),
    !fixed &&
      game.rules.length > 0 &&
      choices(t("Rules"), game.rules, rules, (rules) => choose({ rules })),
    ...(fixed ? [] : switches),
    menu(t("Clock"), game.clocks, options.clock, (clock) => choose({ clock })),
    (isHelped || (players === 2 && !fixed)) &&
      menu(t("Handicap"), game.handicaps, handicap, (handicap) =>
        choose(isHelped ? { handicap } : { handicap, first: "random" }),
      ),
    isHelped
      ? menu(t("Help for"), orders, options.first, (first) => choose({ first }))
      : choices(t("You move"), orders, options.first, (first) => choose({ first })),
  ];
}

/**
 * The link that lets others see a match, and join it while it has room. The server keeps only a
 * hash of its key, so the browser remembers the latest few.
 * @param {number} match
 */
export async function linkTo(match) {
  /** @type {[number, string][]} */
  const known = recall("keys") ?? [];
  let key = known.find(([id]) => id === match)?.[1];
  // A host who starts again with an empty database uses the same numbers for new matches.
  const fresh = await postPatiently(`matches/${match}/key`, { key });
  if (fresh.key !== key) {
    key = /** @type {string} */ (fresh.key);
    remember("keys", [[match, key], ...known].slice(0, 40));
  }
  return `${site.address ?? location.origin}/m/${match}${fresh.preview}#key=${key}`;
}

/**
 * A link to copy, select or share. A frame may have `share` and still not be allowed to use it.
 * @param {string} address
 * @param {string} [text] What is said with it in a share sheet.
 */
export function sharing(address, text) {
  const shared = { url: address, text };
  const share = () => navigator.share(shared).catch(() => {});
  return [
    copyable(t("Link"), address),
    navigator.canShare?.(shared) && button(t("Share"), share, { icon: "link" }),
    !site.address &&
      h(
        "p",
        { class: "note" },
        t("This link works only on this computer, until the host sets PUBLIC_URL."),
      ),
  ];
}
