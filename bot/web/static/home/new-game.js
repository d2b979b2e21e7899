// The form that starts a game: which one, against whom, and on what terms.

/** @import { Game, Options } from "../pages/types.js" */
import { thumbnail } from "../board/thumbnail.js";
import { classes, h } from "../dom.js";
import { icon } from "../icons.js";
import { entry } from "../kept.js";
import { go, link } from "../navigation.js";
import { nameField, optionFields, typedName } from "../pages/parts.js";
import { post, requestNumber } from "../server.js";
import { beSomeone } from "../session.js";
import { change, settings } from "../settings.js";
import { site } from "../store.js";
import { t } from "../texts.js";
import { button, choices, guarded, openSheet } from "../widgets.js";
import { drillTile } from "./drill-tile.js";
import { gather } from "./one-device.js";
import { pathTile } from "./path-tile.js";

export class NewGame {
  #form = entry("new game", {
    game: settings.game,
    players: 2,
    options: /** @type {Options} */ ({ rules: null, switches: {}, clock: "off", first: "me" }),
    record: "",
    isUnfolded: false,
  });

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.redraw = redraw;
  }

  get #game() {
    return /** @type {Game} */ (
      site.games.find((game) => game.name === this.#form.game) ?? site.games[0]
    );
  }

  get #isForPairs() {
    return this.#form.options.side === "pair";
  }

  get #seats() {
    return this.#isForPairs ? 2 : this.#form.players;
  }

  get #level() {
    return Math.max(
      0,
      site.levels.findIndex(([level]) => level === (settings.level || this.#game.evenLevel)),
    );
  }

  /** The host's engines that play the set-up in the form. */
  get #engines() {
    const { name, rules, switches } = this.#game;
    const [players, { options }] = [this.#seats, this.#form];
    const on = switches.filter(
      ({ word, usual }) => options.switches[word] ?? usual.includes(players),
    );
    const words = [name, options.rules ?? rules[0]?.[0], players, ...on.map(({ word }) => word)];
    return site.engines[words.filter(Boolean).join(" ")] ?? [];
  }

  cards() {
    return site.games.map((game) => this.#card(game));
  }

  /** @param {Game} game */
  #card(game) {
    /** @type {Record<string, string>} */
    const aims = {
      wallgo: t("Walk, build, and wall off the most land."),
      korridor: t("Race across, and fence the others in."),
    };
    const choose = () => {
      change({ game: game.name });
      if (game === this.#game) return;
      if (!game.players.includes(this.#form.players)) this.#form.players = 2;
      const { clock, first, side } = this.#form.options;
      const hasClock = game.clocks.some(([name]) => name === clock);
      this.#form.game = game.name;
      this.#form.options = {
        rules: null,
        switches: {},
        clock: hasClock ? clock : "off",
        first,
        side,
      };
      this.redraw();
    };
    return h(
      "div",
      { class: classes("game", game === this.#game && "chosen") },
      h(
        "button",
        {
          "aria-describedby": `aim-${game.name}`,
          "aria-pressed": game === this.#game,
          onclick: choose,
        },
        thumbnail(game.sample),
        h("strong", {}, game.title, icon("tick")),
      ),
      h("span", { id: `aim-${game.name}` }, aims[game.name]),
    );
  }

  starters() {
    const [level = "", levelName = ""] = site.levels[this.#level] ?? [];
    const slide = (/** @type {{target: HTMLInputElement}} */ event) => {
      // Left on the even game, it follows the player as they improve.
      const [chosen] = site.levels[event.target.valueAsNumber - 1] ?? [];
      change({ level: chosen === this.#game.evenLevel ? "" : chosen });
      this.redraw();
    };
    const unfold = (/** @type {{target: HTMLDetailsElement}} */ event) =>
      (this.#form.isUnfolded = event.target.open);
    const slider = {
      type: "range",
      min: 1,
      max: site.levels.length,
      value: this.#level + 1,
      oninput: slide,
    };
    const share = `--share:${(100 * this.#level) / (site.levels.length - 1)}%`;
    return [
      h(
        "div",
        { class: "card stack" },
        h(
          "label",
          { class: "level" },
          h("span", {}, t("AI level")),
          h(
            "strong",
            { "aria-hidden": true },
            level === this.#game.evenLevel && h("small", {}, t("an even game"), " ·"),
            levelName,
          ),
          h("input", { ...slider, "aria-valuetext": levelName, style: share }),
        ),
        button(t("Play the AI"), () => this.#open({ ai: level }), {
          icon: "ai",
          kind: "primary large",
        }),
        this.#engines.map(([ai, name]) => button(name, () => this.#open({ ai }), { icon: "ai" })),
      ),
      h(
        "div",
        { class: "company" },
        button(t("Invite a friend"), () => this.#invite(), { icon: "link" }),
        button(t("On this device"), () => this.#gather(), { icon: "people" }),
        site.me?.guest === false &&
          button(t("Find an opponent"), () => this.#seek(), { icon: "search" }),
      ),
      this.path(),
      this.studies(),
      h(
        "div",
        { class: "card stack", "data-key": "options" },
        nameField(),
        h(
          "details",
          { open: this.#form.isUnfolded, ontoggle: unfold },
          h(
            "summary",
            {},
            h("span", {}, t("Options")),
            h("small", {}, this.#terms()),
            icon("next"),
          ),
          h("div", { class: "stack" }, this.#fields()),
        ),
      ),
    ];
  }

  path() {
    return pathTile(this.#game);
  }

  studies() {
    return h(
      "nav",
      { class: "row studies", "aria-label": t("Learn") },
      link(`/learn/${this.#game.name}`, { class: "button" }, icon("book"), t("Tutorial")),
      link(`/puzzle/${this.#game.name}`, { class: "button" }, icon("hint"), t("Puzzle")),
      link("/analysis", { class: "button" }, icon("chart"), t("Analysis")),
      site.me?.drillsDue === 0 && drillTile(),
    );
  }

  #terms() {
    const { rules, clocks } = this.#game;
    const ruleSet = rules.find(([name]) => name === this.#form.options.rules) ?? rules[0];
    const clock = clocks.find(([name]) => name === this.#form.options.clock);
    const { handicap = "0" } = this.#form.options;
    const help = this.#game.handicaps.find(([value]) => value === handicap && value !== "0");
    const terms = [
      this.#isForPairs ? t("Pairs") : t("{count} players", { count: this.#seats }),
      ruleSet?.[1],
      help?.[1],
      clock?.[1],
    ];
    return terms.filter(Boolean).join(" · ");
  }

  #fields() {
    /** @type {[number, string][]} */
    const counts = this.#game.players.map((count) => [count, `${count}`]);
    return [
      !this.#isForPairs &&
        choices(t("Players"), counts, this.#form.players, (count) => {
          this.#form.players = count;
          this.redraw();
        }),
      ...optionFields(this.#game, this.#seats, this.#form.options, (changes) => {
        // With their game, which another tab may change in the settings.
        this.#form.game = this.#game.name;
        this.#form.options = { ...this.#form.options, ...changes };
        this.redraw();
      }),
      h(
        "label",
        { class: "record" },
        h("span", {}, t("Start from a record or a position")),
        h(
          "textarea",
          {
            rows: 2,
            spellcheck: "false",
            autocapitalize: "off",
            placeholder: "korridor 2: e2 e8 e3h",
            oninput: (/** @type {{target: HTMLTextAreaElement}} */ event) =>
              (this.#form.record = event.target.value),
          },
          this.#form.record,
        ),
      ),
    ];
  }

  /** @param {{ai?: string, friends?: (string | {ai: string})[]}} company */
  async #open(company) {
    await beSomeone(typedName());
    const { match } = await post("matches", {
      id: requestNumber(),
      game: this.#game.name,
      players: this.#seats,
      record: this.#form.record,
      ...this.#form.options,
      ...company,
    });
    this.#form.record = "";
    go(`/m/${match}`);
  }

  /** An invitation says who sends it, so a guest is first asked for a name. */
  #invite() {
    if (site.me?.guest === false || typedName().trim()) return this.#open({});
    return openSheet(
      () => t("Invite a friend"),
      () =>
        h(
          "form",
          { class: "stack", onsubmit: guarded(() => this.#open({})) },
          h("p", { class: "note" }, t("The invitation will say who it is from.")),
          nameField(),
          h("button", { class: "button primary large" }, t("Make a link")),
        ),
    );
  }

  #gather() {
    const others = this.#isForPairs
      ? [t("First opponent"), t("Your partner"), t("Second opponent")]
      : Array.from({ length: this.#seats - 1 }, (_, at) =>
          t("Player {number}", { number: at + 2 }),
        );
    gather(others, this.#engines, (friends) => this.#open({ friends }));
  }

  async #seek() {
    const clock = this.#form.options.clock === "off" ? null : this.#form.options.clock;
    const { match } = await post("seeks", { id: requestNumber(), game: this.#game.name, clock });
    go(`/m/${match}`);
  }
}
