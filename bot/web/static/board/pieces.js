// What stands and lies on the squares: pawns, walls, and the marks of moves made and planned.

/** @import { Draft, Looks, Point, Position } from "./types.js" */
/** @import { Geometry } from "./geometry.js" */
/** @import { Attributes, Child } from "../dom.js" */
import { classes, svg } from "../dom.js";
import { partsIn, partsOf, placeOf } from "./notation.js";

/** @typedef {{id: number, seat: number, square: string}} Pawn */

/** Half the length and half the thickness of each game's walls. */
const BEAMS = { wallgo: [44, 8.5], korridor: [88.5, 10.5] };

const FACE = { x: -46, y: -46, width: 92, height: 92, rx: 12 };

let pawnsMade = 0;

/**
 * The pawns to draw. One that has moved keeps its id, and so slides to its new square.
 * @param {Pawn[]} before
 * @param {Position} position
 * @param {Draft["walk"]} [walk]
 * @returns {Pawn[]}
 */
export function followPawns(before, position, walk) {
  const pawns = position.pawns.flatMap((own, index) => {
    const seat = index + 1;
    const walks = walk && seat === position.turn;
    const squares = walks ? [...own.filter((square) => square !== walk.from), walk.to] : own;
    const known = before.filter((pawn) => pawn.seat === seat);
    const gone = known.filter((pawn) => !squares.includes(pawn.square));
    return squares.map((square) => {
      const same = known.find((pawn) => pawn.square === square) ?? gone.shift();
      return { id: same?.id ?? ++pawnsMade, seat, square };
    });
  });
  return pawns.sort((one, other) => one.id - other.id);
}

export class Pieces {
  /**
   * @param {Position} position
   * @param {Geometry} geometry
   * @param {Looks} looks
   * @param {Partial<Draft>} draft
   */
  constructor(position, geometry, looks, draft) {
    this.position = position;
    this.geometry = geometry;
    this.looks = looks;
    this.draft = draft;
    this.seat = position.turn ?? 1;
    /** On a finer grid a pawn fills more of its square, as in the pictures. */
    this.zoom = 1.08 + (position.size - 7) * 0.05;
  }

  /** @param {Pawn[]} pawns */
  layers(pawns) {
    return [this.#floor(), this.#walls(), this.#pawns(pawns), this.#above(pawns)].map((layer) =>
      svg("g", { class: `seat-${this.seat}` }, layer.flat()),
    );
  }

  #floor() {
    const { last } = this.position;
    const { selected, walk, targets = [], faint, over, movable = [], slots = [] } = this.draft;
    const landed = last && partsOf(last.move).to;
    const centre = (/** @type {string} */ square) => this.geometry.centre(square);
    const { squares = [], path = [] } = this.looks.marks ?? {};
    return [
      squares.map((square) =>
        this.#at(
          centre(square),
          { class: "marked", "data-key": `marked ${square}` },
          svg("rect", FACE),
        ),
      ),
      path.length > 1 && svg("polyline", { class: "route", points: path.map(centre).join(" ") }),
      last &&
        landed &&
        this.#at(
          centre(landed),
          { class: `landed seat-${last.seat}`, "data-key": `landed ${this.position.ply}` },
          svg("rect", FACE),
        ),
      last && last.path.length > 0 && this.#trail(last.path, last.seat, `${this.position.ply}`),
      selected &&
        this.#at(
          centre(selected),
          {
            class: classes("selected", slots.length > 0 && "building"),
            "data-key": `on ${selected}`,
          },
          svg("rect", FACE),
        ),
      walk?.from && walk.from !== walk.to && this.#trail([walk.from], this.seat, "planned"),
      movable.map((square) =>
        this.#at(
          centre(square),
          { class: "movable", "data-key": `may ${square}` },
          svg("rect", FACE),
        ),
      ),
      targets.map((square) =>
        this.#at(
          centre(square),
          {
            class: classes("target", faint && "faint", square === over && "over"),
            "data-key": `to ${square}`,
          },
          svg("rect", FACE),
          svg("circle", { r: faint ? 7 : 14 * this.zoom }),
        ),
      ),
    ];
  }

  /**
   * @param {string[]} path
   * @param {number} seat
   * @param {string} key
   */
  #trail(path, seat, key) {
    const points = path.map((square) => this.geometry.centre(square));
    return svg(
      "g",
      { class: `trail seat-${seat}`, "data-key": `trail ${key}` },
      svg("polyline", { points: points.join(" ") }),
      svg("use", { href: `#emblem-${seat}`, transform: `translate(${points[0]}) scale(.3)` }),
    );
  }

  #walls() {
    const { last, walls } = this.position;
    const { wall: planned, broken, slots = [] } = this.draft;
    const latest = last && partsOf(last.move);
    const rubble = [latest?.broken, broken].flatMap((wall) => wall ?? []);
    const standing = walls.filter(([wall]) => wall !== broken);
    return [
      rubble.map((wall) => {
        const { at, flat } = this.geometry.line(wall);
        const href = `#rubble-${flat ? "flat" : "upright"}`;
        return this.#at(
          at,
          { class: "rubble", "data-key": `rubble ${wall}` },
          svg("use", { href }),
        );
      }),
      standing.map(([wall, seat]) => {
        const breakable = slots.some((slot) => slot.kind === "break" && slot.wall === wall);
        const ring = breakable ? "breakable" : wall === latest?.wall && "latest";
        return this.#wall(wall, seat, { "data-key": `${wall} ${seat}` }, ring);
      }),
      slots
        .filter((slot) => slot.kind === "build" && slot.wall !== planned?.wall)
        .map(({ wall }) =>
          this.#at(
            this.geometry.line(wall).at,
            { class: "slot", "data-key": `slot ${wall}` },
            this.#beam(wall, 1, 9),
          ),
        ),
    ];
  }

  /**
   * @param {string} wall
   * @param {number} seat
   * @param {Attributes} attributes
   * @param {string | false} ring
   */
  #wall(wall, seat, attributes, ring) {
    const { at, flat } = this.geometry.line(wall);
    const lie = flat ? "flat" : "upright";
    return this.#at(
      at,
      {
        ...attributes,
        class: classes("wall", lie, `seat-${seat}`, ring, `${attributes.class ?? ""}`),
      },
      ring && this.#beam(wall, 8),
      svg("use", { href: `#${this.position.game}-${lie}-${seat}` }),
    );
  }

  /**
   * The outline of a wall, `margin` wider all round.
   * @param {string} wall
   * @param {number} margin
   * @param {number} [shorter] So that two which meet at a corner do not cross.
   */
  #beam(wall, margin, shorter = 0) {
    const [long = 0, thick = 0] = BEAMS[wall[2] === "h" || wall[2] === "v" ? "korridor" : "wallgo"];
    const [x, y] = this.geometry.line(wall).flat
      ? [long - shorter, thick]
      : [thick, long - shorter];
    const [width, height] = [2 * (x + margin), 2 * (y + margin)];
    return svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: thick + margin });
  }

  /** @param {Pawn[]} pawns */
  #pawns(pawns) {
    const { carried, selected } = this.draft;
    return pawns.map(({ id, seat, square }) => {
      const inHand = carried?.from === square;
      const wins = this.looks.winners?.includes(seat);
      return this.#at(
        inHand ? this.geometry.point(carried.at) : this.geometry.centre(square),
        {
          "data-key": id,
          "data-pawn": square,
          class: classes(
            "pawn",
            inHand && "in-hand",
            square === selected && "lifted",
            wins && "wins",
          ),
        },
        svg(
          "g",
          { class: "body" },
          svg("use", { href: `#pawn-${seat}`, transform: `scale(${this.zoom})` }),
          wins && svg("use", { href: "#crown", transform: `translate(0 ${-33 * this.zoom})` }),
        ),
      );
    });
  }

  /** @param {Pawn[]} pawns */
  #above(pawns) {
    const { carried, wall } = this.draft;
    const pointedOut = this.looks.premove?.move ?? this.looks.advice;
    const held = wall && {
      "data-key": "held",
      class: classes(!wall.legal && "refused", wall.faint && "faint"),
    };
    return [
      this.position.turn === null ? this.#areaSizes(pawns) : [],
      pointedOut
        ? svg(
            "g",
            { "data-key": "pointed", class: classes(this.looks.isWrong && "wrong-move") },
            this.#advice(pointedOut),
          )
        : [],
      svg("g", { "data-key": "overlay" }, this.looks.overlay?.(this.geometry)),
      wall && held && this.#wall(wall.wall, wall.legal ? this.seat : 0, held, "held"),
      carried &&
        svg("use", {
          "data-key": "carried",
          href: `#pawn-${this.seat}`,
          transform: `translate(${this.geometry.point(carried.at)}) scale(${this.zoom * 1.45})`,
        }),
    ];
  }

  /** @param {string} move */
  #advice(move) {
    const { from, to, wall, broken } = partsIn(this.position, move);
    const ring = (/** @type {string} */ name, /** @type {string} */ kind) =>
      this.#at(
        this.geometry.line(name).at,
        { class: `advice ${kind}`, "data-key": `${kind} ${name}` },
        this.#beam(name, 2),
      );
    const marks = [broken && ring(broken, "breaks"), wall && ring(wall, "builds")];
    if (!to) return marks;
    const end = this.geometry.centre(to);
    marks.push(this.#at(end, { class: "advice", "data-key": `advice ${to}` }, svg("rect", FACE)));
    if (from && from !== to) {
      const start = this.geometry.centre(from);
      const [right, down] = [end[0] - start[0], end[1] - start[1]];
      const tip = Math.hypot(right, down) - 4;
      const d = `M34-7H${tip - 30}v-13L${tip} 0l-30 20V7H34z`;
      const transform = `translate(${start}) rotate(${(Math.atan2(down, right) * 180) / Math.PI})`;
      marks.push(svg("path", { class: "arrow", "data-key": "arrow", d, transform }));
    }
    return marks;
  }

  /**
   * At the end, each territory bears its size, on its most central free square.
   * @param {Pawn[]} pawns
   */
  #areaSizes(pawns) {
    return (this.position.territories ?? []).flatMap((own, index) =>
      own.map((area) => {
        const free = area.filter((square) => !pawns.some((pawn) => pawn.square === square));
        const [x, y] = this.geometry.centre(mostCentral(free.length ? free : area));
        const digits = [...`${area.length}`];
        return this.#at(
          free.length ? [x, y] : [x + 24, y + 24],
          { class: `size seat-${index + 1}`, "data-key": `size ${area[0]}` },
          svg(
            "g",
            { transform: `scale(${free.length ? 1 : 0.6})` },
            svg("circle", { r: 32 }),
            digits.map((digit, place) =>
              svg("use", {
                href: `#sign-${digit}`,
                transform: `translate(${(place - (digits.length - 1) / 2) * 22}) scale(.26)`,
              }),
            ),
          ),
        );
      }),
    );
  }

  /**
   * Placed by a style, so that it can glide to its next place.
   * @param {Point} point
   * @param {Attributes} attributes
   * @param {Child[]} children
   */
  #at(point, attributes, ...children) {
    return svg("g", { ...attributes, style: `transform:${translation(point)}` }, ...children);
  }
}

/** @param {Point} point */
export function translation([x, y]) {
  return `translate(${x}px, ${y}px)`;
}

/** @param {string[]} squares */
function mostCentral(squares) {
  const places = squares.map(placeOf);
  const spreads = places.map(([file, rank]) =>
    places.reduce((sum, other) => sum + Math.hypot(other[0] - file, other[1] - rank), 0),
  );
  return squares[spreads.indexOf(Math.min(...spreads))] ?? "a1";
}
