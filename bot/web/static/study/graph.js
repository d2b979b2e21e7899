// The chances after each move, as a band for each seat. It is a slider through the game.

/** @import { Mistake } from "./types.js" */
import { h, svg } from "../dom.js";
import { colourName, t } from "../texts.js";

/** A tap this near to a mistake's dot means that mistake. */
const SNAP_PIXELS = 14;

/**
 * @param {object} facts
 * @param {number[][]} facts.chances Empty where they are not known.
 * @param {Mistake[]} facts.mistakes
 * @param {number} facts.ply
 * @param {number} facts.last
 * @param {(ply: number) => unknown} facts.look
 */
export function graph({ chances, mistakes, ply, last, look }) {
  const across = (/** @type {number} */ at) => (100 * at) / Math.max(last, 1);
  const marked = mistakes.map((mistake) => mistake.ply + 1);
  const scrub = (/** @type {PointerEvent} */ event, snap = 0) => {
    const { left, width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const at = ((event.clientX - left) / width) * last;
    const [nearest = NaN] = [...marked].sort(
      (one, other) => Math.abs(one - at) - Math.abs(other - at),
    );
    const snaps = (Math.abs(nearest - at) * width) / last < snap;
    look(snaps ? nearest : Math.max(0, Math.min(Math.round(at), last)));
  };
  // Left, right, Home and End step through the game anywhere on the screen.
  const press = (/** @type {KeyboardEvent} */ event) => {
    const to = {
      ArrowUp: Math.min(ply + 1, last),
      ArrowDown: Math.max(ply - 1, 0),
      PageUp: marked.find((at) => at > ply) ?? last,
      PageDown: marked.filter((at) => at < ply).at(-1) ?? 0,
    }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    look(to);
  };
  const shares = chances[ply]?.map((chance, index) => `${colourName(index + 1)} ${chance}%`) ?? [];
  const place = t("After move {number} of {count}", { number: ply, count: last });
  const dots = mistakes.map(({ ply: before, seat, grade }) => {
    const edge = edgeOf(
      chances[before + 1] ?? [],
      Math.min(seat, (chances[before]?.length ?? 2) - 1),
    );
    const style = `left:${across(before + 1)}%;--up:${edge}%`;
    return h("i", { class: `dot ${grade}`, "data-key": before, style });
  });
  return h(
    "div",
    {
      class: "graph",
      "data-key": "graph",
      role: "slider",
      tabindex: 0,
      "aria-label": t("Chances to win"),
      "aria-valuemin": 0,
      "aria-valuemax": last,
      "aria-valuenow": ply,
      "aria-valuetext": [place, ...shares].join(", "),
      onkeydown: press,
      onpointerdown: (/** @type {PointerEvent} */ event) => {
        /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
        scrub(event, SNAP_PIXELS);
      },
      onpointermove: (/** @type {PointerEvent} */ event) => {
        if (/** @type {Element} */ (event.currentTarget).hasPointerCapture(event.pointerId))
          scrub(event);
      },
    },
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, bands(chances, across)),
    h("i", { class: "cursor", "data-key": "cursor", style: `left:${across(ply)}%` }),
    dots,
  );
}

/**
 * How high the first seats' bands reach together.
 * @param {number[]} row
 * @param {number} seats
 */
function edgeOf(row, seats) {
  const sum = (/** @type {number[]} */ shares) => shares.reduce((all, one) => all + one, 0);
  return (100 * sum(row.slice(0, seats))) / (sum(row) || 1);
}

/**
 * Each lies over the next, so seat 1 is at the bottom. They bridge what is not known.
 * @param {number[][]} chances
 * @param {(ply: number) => number} across
 */
function bands(chances, across) {
  const known = [...chances.entries()].filter(([, row]) => row.length);
  const [first, final] = [known[0], known.at(-1)];
  if (!first || !final || first === final) return [];
  const paths = first[1].map((_, index) => {
    const top = known.map(([at, row]) => `${across(at)} ${100 - edgeOf(row, index + 1)}`).join("L");
    const d = `M${across(first[0])} 102L${top}V102z`;
    return svg("path", { class: `band seat-${index + 1}`, d });
  });
  return [...paths.reverse(), svg("path", { class: "even", d: "M0 50H100" })];
}
