// The evaluation bar, and the best moves with their chances.

/** @import { Branch } from "./tree.js" */
/** @import { BestLine } from "./types.js" */
import { classes, h } from "../dom.js";
import { colourName, t } from "../texts.js";
import { guarded } from "../widgets.js";

const ROWS = 3;
const NARROWEST_LABELLED = 12;

/**
 * Until a position has its own chances, it keeps the latest on its way.
 * @param {Branch} branch
 * @returns {[number[], boolean]} With whether they are its own.
 */
export function chancesAt(branch) {
  const seats = branch.position.pawns.map((_, index) => index + 1);
  const winners = branch.details?.winners ?? [];
  const shared = (/** @type {number} */ seat) =>
    winners.includes(seat) ? Math.round(100 / winners.length) : 0;
  const own = winners.length ? seats.map(shared) : branch.best?.[0]?.chances;
  const earlier = branch.path.flatMap(({ best }) => best?.slice(0, 1) ?? []).at(-1)?.chances;
  return [own ?? earlier ?? seats.map(() => 100 / seats.length), Boolean(own)];
}

/**
 * @param {number[]} chances
 * @param {boolean} own Whether they are those of the position on the board.
 */
export function evaluationBar(chances, own) {
  const spoken = chances.map((chance, index) => `${colourName(index + 1)} ${chance}%`).join(", ");
  return h(
    "div",
    {
      class: classes("chances", !own && "unsure"),
      role: "img",
      "aria-label": own ? `${t("Chances to win")}: ${spoken}` : t("Chances to win"),
    },
    chances.map((chance, index) =>
      h(
        "span",
        { class: `seat-${index + 1}`, style: `flex-grow:${chance}` },
        own && chance >= NARROWEST_LABELLED && h("b", {}, `${chance}%`),
      ),
    ),
  );
}

/**
 * @param {Branch} branch
 * @param {string} refusal
 * @param {{play: (move: string) => void, explain: (move: string) => unknown}} act
 */
export function bestMoves(branch, refusal, { play, explain }) {
  const seat = branch.position.turn ?? 1;
  const row = (/** @type {BestLine} */ { moves: [move = "", ...replies], words, chances }) =>
    h(
      "li",
      { "data-key": move },
      h(
        "button",
        {
          class: "line",
          title: words,
          onclick: () => play(move),
        },
        h("b", { class: `seat-${seat}` }, `${chances[seat - 1]}%`),
        h("strong", {}, move),
        h("span", {}, replies.join(" ")),
      ),
      h(
        "button",
        {
          class: "why",
          "aria-label": `${t("Why?")} ${move}`,
          onclick: guarded(() => explain(move)),
        },
        t("Why?"),
      ),
    );
  const words = refusal || branch.details?.end || t("The coach is thinking…");
  return branch.best?.length
    ? h("ol", { class: "best", "aria-label": t("Best moves") }, branch.best.slice(0, ROWS).map(row))
    : h("p", { class: "best note", role: "status" }, words);
}
