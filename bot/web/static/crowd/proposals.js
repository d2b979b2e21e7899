// The leading proposals, drawn over the pieces. Each has a colour, its number and its votes.

/** @import { Geometry } from "../board/geometry.js" */
/** @import { Point, Position } from "../board/types.js" */
import { partsIn } from "../board/notation.js";
import { svg } from "../dom.js";

/** @typedef {{move: string, number: number, votes: number}} Proposal */

const LANE = 18;
const LABEL = { digit: 19, height: 44 };
/** Where a label may lie, from its wall or square, nearest first. */
const PLACES = [0, 1, -1].flatMap((right) => [-1, 1, 0].map((down) => [right * 75, down * 50]));

/**
 * @param {Proposal[]} proposals
 * @param {Position} position
 * @param {Geometry} geometry
 */
export function drawProposals(proposals, position, geometry) {
  const moves = proposals.map(({ move }) => partsIn(position, move));
  const anchors = moves.map(({ to, wall }) =>
    wall ? geometry.line(wall).at : to ? geometry.centre(to) : null,
  );
  const taken = [
    ...position.pawns.flat().map((square) => geometry.centre(square)),
    ...moves.flatMap(({ to }) => (to ? [geometry.centre(to)] : [])),
  ];
  const marks = moves.map(({ from, to, wall, broken }, index) => {
    const lane = (/** @type {(other: (typeof moves)[0]) => boolean} */ meets) =>
      (moves.slice(0, index).filter(meets).length - (moves.filter(meets).length - 1) / 2) * LANE;
    const walks = from && to && from !== to;
    return svg(
      "g",
      { class: `proposal proposal-${index}` },
      wall &&
        beam(
          wall,
          geometry,
          lane((other) => other.wall === wall),
        ),
      broken && svg("path", { d: `M${geometry.line(broken).at}m-14-14l28 28m0-28l-28 28` }),
      walks &&
        arrow(
          geometry.centre(from),
          geometry.centre(to),
          lane((other) => other.from === from),
        ),
      to &&
        !walks &&
        svg("circle", { r: 42 - 6 * index, transform: `translate(${geometry.centre(to)})` }),
    );
  });
  const labels = proposals.map((proposal, index) => {
    const anchor = anchors[index];
    return anchor && label(proposal, index, freePlace(anchor, taken, geometry.half));
  });
  return [...marks, ...labels];
}

/**
 * @param {string} wall
 * @param {Geometry} geometry
 * @param {number} lane
 */
function beam(wall, geometry, lane) {
  const { at, flat } = geometry.line(wall);
  const reach = "hv".includes(wall.charAt(2)) ? 88 : 44;
  const transform = `translate(${at}) rotate(${flat ? 0 : 90})`;
  return svg("rect", { x: -reach, y: lane - 8, width: 2 * reach, height: 16, rx: 8, transform });
}

/**
 * @param {Point} start
 * @param {Point} end
 * @param {number} lane
 */
function arrow(start, end, lane) {
  const [right, down] = [end[0] - start[0], end[1] - start[1]];
  const angle = (Math.atan2(down, right) * 180) / Math.PI;
  return svg("path", {
    d: `M38 ${lane}H${Math.hypot(right, down) + 8}m-16-13l16 13-16 13`,
    transform: `translate(${start}) rotate(${angle})`,
  });
}

/**
 * The place near the anchor that is furthest from all that is taken, which it then joins.
 * @param {Point} anchor
 * @param {Point[]} taken
 * @param {number} half
 */
function freePlace(anchor, taken, half) {
  const inside = (/** @type {number} */ along, /** @type {number} */ margin) =>
    Math.max(margin - half, Math.min(half - margin, along));
  const places = PLACES.map(
    ([right = 0, down = 0]) =>
      /** @type {Point} */ ([inside(anchor[0] + right, 55), inside(anchor[1] + down, 20)]),
  );
  const room = places.map(([x, y]) =>
    Math.min(
      1,
      ...[anchor, ...taken].map((it) =>
        Math.max(Math.abs(it[0] - x) / 110, Math.abs(it[1] - y) / 50),
      ),
    ),
  );
  const place = places[room.indexOf(Math.max(...room))] ?? anchor;
  taken.push(place);
  return place;
}

/**
 * @param {Proposal} proposal
 * @param {number} index
 * @param {Point} at
 */
function label({ number, votes }, index, at) {
  const { digit, height } = LABEL;
  const width = `${number} ×${votes}`.length * digit + 16;
  return svg(
    "g",
    { class: `tally proposal-${index}`, transform: `translate(${at})` },
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: height / 2 }),
    svg("text", { y: 11 }, svg("tspan", {}, `${number}`), ` ×${votes}`),
  );
}
