// The end of a match.

/** @import { PlayView, Result } from "./types.js" */
/** @import { Child } from "../dom.js" */
import { classes, h, prefersStillness, svg } from "../dom.js";
import { figure } from "../icons.js";
import { pathLink } from "../path/levels.js";
import { shareMatch } from "../sharing/open.js";
import { t } from "../texts.js";
import { iconButton } from "../widgets.js";

const CONFETTI = 46;

/**
 * @param {PlayView} view
 * @param {Result} result
 * @param {Child} buttons
 * @param {string[]} [credits] Those who stood out in a crowd.
 */
export function scorecard(view, result, buttons, credits = []) {
  const rank = (/** @type {number} */ seat) => result.ranks[seat - 1] ?? 0;
  const seats = view.players
    .map((_, index) => index + 1)
    .sort((one, other) => rank(one) - rank(other));
  const { scores, territories } = view.position;
  const rows = seats.map((seat, place) => {
    const score = scores[seat - 1] ?? 0;
    const share = territories ? score / Math.max(...scores, 1) : 0;
    const facts = [
      ...(view.players[seat - 1]?.notes ?? []),
      result.standings[seat - 1],
      result.ratings[seat - 1],
    ];
    return h(
      "li",
      {
        class: classes(`seat-${seat}`, result.winners.includes(seat) && "winner"),
        style: `--place:${place};--share:${share}`,
      },
      figure(`pawn-${seat}`),
      h(
        "div",
        { class: "who" },
        h("strong", {}, h("bdi", {}, view.players[seat - 1]?.name)),
        h("small", {}, facts.filter(Boolean).join(" · ")),
      ),
      territories
        ? h("b", { "aria-hidden": true }, score)
        : result.winners.includes(seat) && figure("crown", 28),
    );
  });
  return h(
    "section",
    { class: "scorecard card stack" },
    h(
      "div",
      { class: "verdict" },
      result.path && pathLink(result.path),
      h("h2", {}, result.headline),
      h("p", { class: "note" }, result.ending),
      iconButton(t("Share"), "share", () => shareMatch(view)),
    ),
    result.ranks.length > 0 && h("ol", {}, rows),
    h("div", { class: "row" }, buttons),
    [...credits, ...result.notes].map((note) => h("p", { class: "note" }, note)),
  );
}

/**
 * A shower of the winners' shapes over an element.
 * @param {HTMLElement} over
 * @param {number[]} winners
 */
export function celebrate(over, winners) {
  if (!winners.length || prefersStillness()) return;
  const shower = svg("svg", {
    class: "confetti",
    viewBox: "-500 -500 1000 1000",
    "aria-hidden": true,
  });
  over.append(shower);
  const falls = Array.from({ length: CONFETTI }, (_, index) => {
    const seat = winners[index % winners.length];
    const piece = svg("use", { href: `#emblem-${seat}`, class: `seat-${seat} shade-${index % 3}` });
    shower.append(piece);
    const [right, up, size] = [
      Math.random() * 1100 - 550,
      150 + Math.random() * 380,
      0.2 + Math.random() * 0.22,
    ];
    /** @type {(share: number, down: number) => string} */
    const at = (share, down) =>
      `translate(${right * share}px, ${down}px) rotate(${right * share}deg) scale(${size})`;
    const frames = [
      { transform: at(0, 200), opacity: 0, easing: "cubic-bezier(.1, .7, .4, 1)" },
      { transform: at(0.75, -up), opacity: 1, offset: 0.35, easing: "cubic-bezier(.5, 0, .9, .6)" },
      { transform: at(1, 560), opacity: 0.9 },
    ];
    return piece.animate(frames, {
      duration: 1500 + Math.random() * 900,
      delay: 250 + index * 8,
      fill: "both",
    }).finished;
  });
  void Promise.allSettled(falls).then(() => shower.remove());
}
