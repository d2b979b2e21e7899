// The squares: tiles, territory, goals and coordinates.

/** @import { Looks, Point, Position } from "./types.js" */
/** @import { Geometry } from "./geometry.js" */
import { classes, svg } from "../dom.js";
import { GOAL_BAND, PITCH, RIM } from "./geometry.js";
import { SIDES, placeOf } from "./notation.js";

const TILE = { x: -46, y: -46, width: 92, height: 92, rx: 12 };
const WAVE_MILLISECONDS = 45;

/**
 * @param {Position} position
 * @param {Geometry} geometry
 * @param {Looks} looks
 */
export function ground(position, geometry, looks) {
  const edge = geometry.half + RIM;
  const owners = bySquare(position.territories?.map((own) => own.flat()));
  const nearest = bySquare(looks.projected ? position.projected : []);
  const origin = placeOf(position.last?.path.at(-1) ?? "d4");
  const tiles = geometry.squares.map((square) => {
    const goals = goalsAt(position, square);
    const seat = owners.get(square) ?? nearest.get(square) ?? (goals.length === 1 && goals[0]);
    const [x, y] = geometry.centre(square);
    const [file, rank] = placeOf(square);
    const delay = Math.hypot(file - origin[0], rank - origin[1]) * WAVE_MILLISECONDS;
    const marks = goals.length ? goals : seat ? [seat] : [];
    return svg(
      "g",
      {
        "data-key": square,
        class: classes("tile", !!seat && `seat-${seat} washed`, owners.has(square) && "secured"),
        transform: `translate(${x} ${y})`,
        style: `--delay:${owners.has(square) ? Math.round(delay) : 0}ms`,
      },
      svg("rect", { class: "joint", x: -50, y: -50, width: PITCH + 0.5, height: PITCH + 0.5 }),
      svg("rect", { ...TILE, class: "side", y: TILE.y + 2.5 }),
      svg("rect", { ...TILE, class: "face" }),
      marks.map((mark, index) => {
        const right = (index - (marks.length - 1) / 2) * 40;
        const scale = goals.length || owners.has(square) ? 0.31 : 0.21;
        return svg("use", {
          "data-key": mark,
          class: `mark seat-${mark}`,
          href: `#emblem-${mark}`,
          transform: `translate(${right}) scale(${scale})`,
        });
      }),
      looks.coordinates && coordinates(square, [x, y], geometry),
    );
  });
  return [
    ...(position.goals ?? []).map((side, index) => band(geometry, side, index + 1)),
    svg("rect", { class: "grout", x: -edge, y: -edge, width: 2 * edge, height: 2 * edge, rx: 20 }),
    ...tiles,
  ];
}

/** @param {string[][]} [lists] */
export function bySquare(lists = []) {
  return new Map(lists.flatMap((own, index) => own.map((square) => [square, index + 1])));
}

/**
 * The seats that win on a square. With four players, a corner has two.
 * @param {Position} position
 * @param {string} square
 */
export function goalsAt(position, square) {
  const [file, rank] = placeOf(square);
  /** @type {Record<string, boolean>} */
  const edges = {
    n: rank === position.size - 1,
    e: file === position.size - 1,
    s: !rank,
    w: !file,
  };
  return (position.goals ?? []).flatMap((side, index) => (edges[side] ? [index + 1] : []));
}

/**
 * A tab in the seat's colour that sticks out from under the board.
 * @param {Geometry} geometry
 * @param {string} side
 * @param {number} seat
 */
function band(geometry, side, seat) {
  const [right, down] = geometry.heading(SIDES[side] ?? [0, 0]);
  const length = 2 * (geometry.half - RIM);
  return svg("rect", {
    "data-key": `band ${seat}`,
    class: `band seat-${seat}`,
    x: geometry.reach - 3 * GOAL_BAND,
    y: -length / 2,
    width: 3 * GOAL_BAND,
    height: length,
    rx: GOAL_BAND,
    transform: `rotate(${(Math.atan2(down, right) * 180) / Math.PI})`,
  });
}

/**
 * Along the bottom row and the left column, inside the tiles, so that the board can fill a phone.
 * @param {string} square
 * @param {Point} centre
 * @param {Geometry} geometry
 */
function coordinates(square, [x, y], geometry) {
  const [across, up] = geometry.turns % 2 ? [square[1], square[0]] : [square[0], square[1]];
  const scale = 0.019 * geometry.size;
  const inset = 44 - 80 * scale;
  /** @type {(name: string | undefined, offset: number) => SVGElement} */
  const sign = (name, offset) =>
    svg("use", {
      "data-key": offset,
      class: "coordinate",
      href: `#sign-${name}`,
      transform: `translate(${offset} ${offset * 0.92}) scale(${scale})`,
    });
  const outermost = geometry.half - PITCH;
  return [y > outermost && sign(across, inset), x < -outermost && sign(up, -inset)];
}
