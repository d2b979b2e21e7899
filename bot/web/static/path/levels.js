// Starting a level of the path.

import { go } from "../navigation.js";
import { post, requestNumber } from "../server.js";
import { beSomeone } from "../session.js";

/**
 * @param {string} game
 * @param {string} ai
 */
export async function playLevel(game, ai) {
  await beSomeone("");
  const { match } = await post("matches", { id: requestNumber(), game, ai, first: "me" });
  go(`/m/${match}`);
}
