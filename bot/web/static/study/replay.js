// The viewer's replay. It asks the coach nothing, and so needs no sign-in.

/** @import { Page } from "./types.js" */
/** @import { Viewer } from "./viewer.js" */
import { classes, h } from "../dom.js";
import { figure } from "../icons.js";
import { t } from "../texts.js";
import { iconButton } from "../widgets.js";
import { standings } from "./stage.js";

/** @implements {Page} */
export class ReplayPage {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  scene() {
    const { viewer } = this;
    const { here, line, end, game } = viewer;
    const { position } = here;
    const [ply, isOver] = [line.indexOf(here), here === end && Boolean(game.headline)];
    const place = t("After move {number} of {count}", { number: ply, count: line.length - 1 });
    const winners = (isOver && game.winners) || [];
    const lit = isOver ? winners : [position.turn];
    const sides = position.standings.map((words, index) =>
      h(
        "li",
        { class: classes(`seat-${index + 1}`, lit.includes(index + 1) && "lit") },
        figure(`pawn-${index + 1}`),
        h("span", {}, h("bdi", {}, viewer.nameOf(index + 1)), h("small", {}, words)),
      ),
    );
    const caption = h(
      "p",
      { class: "caption", role: "status" },
      h("strong", {}, isOver ? game.headline : ply ? place : t("First position")),
      h("small", {}, isOver ? game.ending : position.last?.words),
    );
    const turn = iconButton(t("Turn the board"), "flip", () => viewer.turnBoard());
    return {
      position: isOver ? { ...position, turn: null } : position,
      looks: { winners },
      above: standings(position),
      below: [
        h("div", { class: "captioned" }, caption, turn),
        h("ul", { class: "sides", "aria-label": t("Players") }, sides),
      ],
    };
  }
}
