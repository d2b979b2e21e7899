// The tutorial: a few lessons of one move each, and then a first game.

/** @import { Position } from "../board/types.js" */
/** @import { Screen } from "../navigation.js" */
/** @import { Lesson } from "./types.js" */
import { after } from "../board/notation.js";
import { h } from "../dom.js";
import { go } from "../navigation.js";
import { beSomeone, post, requestNumber, site } from "../server.js";
import { sound } from "../sound.js";
import { t } from "../texts.js";
import { button, complain } from "../widgets.js";
import { Stage, heading } from "./stage.js";

/** @param {string} game */
export async function openTutorial(game) {
  const { lessons, summary } = await post("lessons", { game });
  return new TutorialScreen(game, lessons, summary);
}

/** @implements {Screen} */
class TutorialScreen {
  #stage = new Stage((move) => this.#try(move));
  #number = 0;
  /** @type {Position | null} */ #played = null;
  /** @type {boolean | null} Null until the first try at this lesson. */ #passed = null;
  element = this.#stage.element;

  /**
   * @param {string} game
   * @param {Lesson[]} lessons
   * @param {string} summary
   */
  constructor(game, lessons, summary) {
    this.game = game;
    this.lessons = lessons;
    this.summary = summary;
  }

  leave() {
    this.#stage.leave();
  }

  get #lesson() {
    return /** @type {Lesson} */ (this.lessons[this.#number]);
  }

  redraw() {
    const lesson = this.#lesson;
    const [number, count] = [this.#number + 1, this.lessons.length];
    const missed = this.#passed === false;
    const words = missed ? lesson.correction : lesson.intro;
    this.#stage.show({
      title: lesson.title,
      terms: [t("Lesson {number} of {count}", { number, count })],
      position: this.#played ?? lesson.position,
      looks: {
        projected: false,
        coordinates: true,
        advice: missed && !this.#played ? lesson.example : null,
      },
      above: this.#passed
        ? heading(t("Well done!"), lesson.praise, "right")
        : heading(lesson.task, words, missed ? "wrong" : ""),
      below: this.#passed ? this.#onwards(number === count) : null,
    });
  }

  /** @param {boolean} isLast */
  #onwards(isLast) {
    const next = () => {
      [this.#number, this.#played, this.#passed] = [this.#number + 1, null, null];
      this.redraw();
      this.#stage.board.focus();
    };
    const play = async () => {
      await beSomeone("");
      const { match } = await post("matches", { id: requestNumber(), game: this.game, ai: "easy" });
      go(`/m/${match}`);
    };
    const kind = "primary large";
    if (!isLast) return [button(t("Next lesson"), next, { kind })];
    const mayPlay = site.me || site.guests;
    return [
      h("p", { class: "summary" }, this.summary),
      mayPlay && button(t("Play the AI"), play, { icon: "ai", kind }),
    ];
  }

  /** @param {string} move */
  async #try(move) {
    this.#played = after(this.#lesson.position, move);
    this.redraw();
    try {
      const { passed, position } = await post("lessons/move", {
        game: this.game,
        lesson: this.#number,
        move,
      });
      [this.#passed, this.#played] = [passed, passed ? position : null];
      sound(passed ? "notice" : "refused");
    } catch (error) {
      this.#played = null;
      complain(error);
    }
    this.redraw();
  }
}
