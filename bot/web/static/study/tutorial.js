// The tutorial: lessons of one move each, with a game on offer after the rules and at the end.

/** @import { Position } from "../board/types.js" */
/** @import { Screen } from "../navigation.js" */
/** @import { Lesson } from "./types.js" */
import { after } from "../board/notation.js";
import { h } from "../dom.js";
import { entry, keep, setAddress } from "../kept.js";
import { go, link, secretInAddress } from "../navigation.js";
import { pathLink, playLevel } from "../path/levels.js";
import { postPatiently } from "../server.js";
import { sound } from "../sound.js";
import { site } from "../store.js";
import { t } from "../texts.js";
import { button, complain, iconButton } from "../widgets.js";
import { Stage, heading, standings, tryToBeSomeone } from "./stage.js";

const UNTRIED = {
  played: /** @type {Position | null} */ (null),
  /** Null until the first try. */
  passed: /** @type {boolean | null} */ (null),
  /** A move that has no answer yet. */
  tried: "",
  /** The latest move that has one. */
  judged: "",
};

/** @param {string} game */
export async function open(game) {
  const { lessons, level } = await postPatiently("lessons", { game });
  return new TutorialScreen(game, lessons, level);
}

/** The way back, if an invitation led here. */
function invitationBehind() {
  const [match, key] = [Number(secretInAddress("match")), secretInAddress("key")];
  const hash = key ? `#${new URLSearchParams({ key })}` : "";
  return match > 0 && (() => go(`/m/${match}`, { hash }));
}

/** @implements {Screen} */
class TutorialScreen {
  #stage = new Stage("lesson", (move) => this.#try(move));
  #progress;
  #back = invitationBehind();
  element = this.#stage.element;

  /**
   * @param {string} game
   * @param {Lesson[]} lessons
   * @param {[string, string] | null} level The next to play, and its button's label.
   */
  constructor(game, lessons, level) {
    this.game = game;
    this.lessons = lessons;
    this.level = level;
    this.#progress = entry(`lessons ${game}`, { number: -1, ...UNTRIED });
    const asked = lessons.findIndex(({ name }) => name === secretInAddress("lesson"));
    const undone = lessons.findIndex(({ done }) => !done);
    const { number } = this.#progress;
    // Someone with an invitation wants the rules, whatever they have done before.
    const usual = number >= 0 ? number : this.#back ? 0 : Math.max(undone, 0);
    const wanted = asked >= 0 ? asked : usual;
    if (wanted !== number) Object.assign(this.#progress, { number: wanted, ...UNTRIED });
    if (this.#progress.tried) void this.#try(this.#progress.tried);
  }

  leave() {
    this.#stage.leave();
  }

  get #lesson() {
    return /** @type {Lesson} */ (this.lessons[this.#progress.number]);
  }

  redraw() {
    const lesson = this.#lesson;
    const [number, count] = [this.#progress.number + 1, this.lessons.length];
    const missed = this.#progress.passed === false;
    const words = missed
      ? (lesson.corrections[this.#progress.judged] ?? lesson.correction)
      : lesson.intro;
    const position = this.#progress.played ?? lesson.position;
    this.#stage.show({
      title: lesson.title,
      back: this.#back
        ? iconButton(t("Back to the invitation"), "back", this.#back)
        : pathLink(this.game),
      terms: [t("Lesson {number} of {count}", { number, count })],
      aside: standings(position),
      position,
      looks: {
        projected: false,
        coordinates: true,
        advice: missed && !this.#progress.played ? lesson.example : null,
      },
      above: this.#progress.passed
        ? heading(
            t("Well done!"),
            [lesson.praise, lesson.closing].filter(Boolean).join("\n"),
            "right",
          )
        : heading(lesson.task, words, missed ? "wrong" : ""),
      below: this.#progress.passed ? this.#onwards(number === count) : null,
    });
  }

  /** @param {boolean} isLast */
  #onwards(isLast) {
    const next = () => {
      Object.assign(this.#progress, { number: this.#progress.number + 1, ...UNTRIED });
      if (secretInAddress("lesson"))
        setAddress(`${location.pathname}${location.search}#lesson=${this.#lesson.name}`);
      this.redraw();
      this.#stage.board.focus();
    };
    if (!this.#lesson.closing) return [button(t("Next lesson"), next, { kind: "primary large" })];
    const [level = "", label = ""] = this.level ?? [];
    const play = async () => {
      await playLevel(this.game, level);
      keep(`lessons ${this.game}`, null);
    };
    const mayPlay = level && !this.#back && (site.me || site.guests);
    return [
      h(
        "div",
        { class: "row" },
        isLast
          ? link(`/path/${this.game}`, { class: "button" }, t("Path"))
          : button(t("Next lesson"), next),
        this.#back && button(t("Back to the invitation"), this.#back, { kind: "primary" }),
        mayPlay && button(label, play, { kind: "primary" }),
      ),
    ];
  }

  /** @param {string} move */
  async #try(move) {
    this.#progress.tried = move;
    this.#progress.played = after(this.#lesson.position, move);
    this.redraw();
    try {
      await tryToBeSomeone(); // Or the lesson would be passed by nobody.
      const { passed, position } = await postPatiently("lessons/move", {
        game: this.game,
        lesson: this.#progress.number,
        move,
      });
      if (this.#stage.isLeft) return;
      Object.assign(this.#progress, { passed, played: passed ? position : null, judged: move });
      sound(passed ? "notice" : "refused");
    } catch (error) {
      this.#progress.played = null;
      complain(error);
    }
    this.#progress.tried = "";
    this.redraw();
  }
}
