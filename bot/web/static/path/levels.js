// The way to the map, and starting one of its levels.

import { icon } from "../icons.js";
import { go, link } from "../navigation.js";
import { post, requestNumber } from "../server.js";
import { beSomeone } from "../session.js";
import { t } from "../texts.js";

/** @param {string} game */
export function pathLink(game) {
  const named = { class: "icon-button", "aria-label": t("Path"), title: t("Path") };
  return link(`/path/${game}`, named, icon("mountain"));
}

/**
 * @param {string} game
 * @param {string} ai
 */
export async function playLevel(game, ai) {
  await beSomeone("");
  const { match } = await post("matches", { id: requestNumber(), game, ai, first: "me" });
  go(`/m/${match}`);
}
