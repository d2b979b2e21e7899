// Who sits at this device: for each other seat, a friend's name or an AI.

import { h } from "../dom.js";
import { entry } from "../kept.js";
import { nameField } from "../pages/parts.js";
import { site } from "../store.js";
import { t } from "../texts.js";
import { guarded, menu, openSheet, textField } from "../widgets.js";

/**
 * @param {string[]} others What to call each of them.
 * @param {[string, string][]} engines Those that play the chosen set-up.
 * @param {(friends: (string | {ai: string})[]) => unknown} start
 */
export function gather(others, engines, start) {
  const form = entry("one device", { names: ["", "", ""], ais: ["", "", ""] });
  const machines = [...site.levels, ...engines];
  const aiAt = (/** @type {number} */ index) =>
    machines.find(([ai]) => ai === form.ais[index])?.[0] ?? "";
  const names = () => form.names.slice(0, others.length);
  const submit = () => start(names().map((name, at) => (aiAt(at) ? { ai: aiAt(at) } : name)));
  /** @type {(index: number, redraw: () => void) => HTMLElement} */
  const seat = (index, redraw) => {
    /** @type {(values: string[], value: string) => string[]} */
    const put = (values, value) => values.map((old, at) => (at === index ? value : old));
    const label = others[index] ?? "";
    const type = (/** @type {string} */ name) => (form.names = put(form.names, name));
    const choose = (/** @type {string} */ ai) => ((form.ais = put(form.ais, ai)), redraw());
    return h(
      "div",
      { class: "at-device", role: "group", "aria-label": label },
      menu(label, [["", t("A friend")], ...machines], aiAt(index), choose),
      !aiAt(index) &&
        textField(t("Name"), form.names[index] ?? "", type, { maxlength: 32, placeholder: label }),
    );
  };
  openSheet(
    () => t("On this device"),
    ({ redraw }) =>
      h(
        "form",
        { class: "stack", onsubmit: guarded(submit) },
        nameField(),
        names().map((_, index) => seat(index, redraw)),
        h("button", { class: "button primary large" }, t("Start")),
      ),
  );
}
