// The buttons under a match's board, and those on its scorecard.

/** @import { Play } from "./play.js" */
import { link } from "../navigation.js";
import { t } from "../texts.js";
import { button, iconButton } from "../widgets.js";
import { offer, openMenu, openPhrases } from "./match-menu.js";
import { hereButton } from "./notices.js";

/** @param {Play} play */
export function toolButtons(play) {
  const { may, moves, position, result, you } = play.view;
  const ply = play.past.ply ?? moves.length;
  const takeBack = () => offer(play, "takeback", t("Take back"));
  const isSolo = may.includes("hint");
  return [
    iconButton(t("More"), "menu", () => openMenu(play)),
    may.includes("say") && iconButton(t("Say"), "say", () => openPhrases(play)),
    isSolo && iconButton(t("Hint"), "hint", () => play.askCoach(), !position.legal.length),
    !result &&
      !may.includes("say") &&
      you.length > 0 &&
      iconButton(t("Take back"), "undo", takeBack, !may.includes("takeback")),
    result && iconButton(t("First position"), "first", () => play.past.look(0), ply === 0),
    iconButton(t("Previous move"), "back", () => play.past.step(-1), ply === 0),
    iconButton(t("Next move"), "next", () => play.past.step(1), ply === moves.length),
    iconButton(
      t("Latest position"),
      "last",
      () => play.past.look(moves.length),
      ply === moves.length,
    ),
  ];
}

/** @param {Play} play */
export function endButtons(play) {
  const { may, moves, offers, sequel, result, tournament } = play.view;
  const again = () => offer(play, "rematch", "");
  const harder = may.includes("rematch") && result?.nextLevel;
  const evening = may.includes("rematch") && result?.evening;
  const evenly = () => play.ask({ do: "offer", kind: "rematch", position: 0, evens: true });
  return [
    may.includes("here") && hereButton(play),
    moves.length > 0 && link(play.past.viewer("review"), { class: "button" }, t("Review")),
    tournament && !play.match.key
      ? link(`/t/${tournament}`, { class: "button primary" }, t("Tournament"))
      : !harder && !evening && link("/", { class: "button" }, t("New game")),
    may.includes("rematch") &&
      button(t("Play again"), again, {
        icon: "rotate",
        kind: harder || evening ? "" : "primary",
        disabled: offers.some(({ yours }) => yours),
      }),
    evening &&
      button(evening, evenly, { kind: "primary", disabled: offers.some(({ yours }) => yours) }),
    harder &&
      button(t("Next: {level}", { level: harder }), () => play.ask({ do: "climb" }), {
        kind: "primary",
      }),
    sequel !== null && button(t("Next match"), () => play.match.follow(), { kind: "primary" }),
  ];
}
