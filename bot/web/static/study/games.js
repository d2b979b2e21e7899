// What the viewer can open: lines in the address, a finished match, or a share.

/** @import { Game, Line } from "./types.js" */
import { secretInAddress } from "../navigation.js";
import { Refused, postPatiently } from "../server.js";
import { settings } from "../settings.js";
import { t } from "../texts.js";
import { toast } from "../widgets.js";

/** A reload asks for each line, which must stay well within a minute's requests. */
export const MOST_LINES = 50;

export function sayItIsFull() {
  toast(t("An analysis holds {count} lines. Delete one first.", { count: MOST_LINES }));
}

/**
 * @param {string} kind
 * @param {string} name A match's number, or a share's code.
 * @returns {Promise<[Game, Line[]]>} With its variations.
 */
export async function load(kind, name) {
  const key = secretInAddress("key");
  const [game, lines] = await Promise.all([
    (kind === "match" && postPatiently(`matches/${name}/game`, { key })) ||
      (kind === "share" && postPatiently("shares/open", { code: name })),
    linesInAddress(),
  ]);
  if (game)
    return [{ ...game, ...(kind === "match" ? { match: name, key } : { code: name }) }, lines];
  const [first = await read(`${settings.game} 2:`), ...others] = lines;
  return [{ ...first, title: t("Analysis"), isLoose: true }, others];
}

/** @param {string} record */
function read(record) {
  return postPatiently("analysis/line", { record });
}

/** @returns {Promise<Line[]>} */
async function linesInAddress() {
  const records = new URLSearchParams(location.hash.slice(1)).getAll("line");
  if (records.length > MOST_LINES) sayItIsFull();
  const skip = (/** @type {unknown} */ error) => {
    // Going on without a line that is sound would take it out of the address.
    if (!(error instanceof Refused) || error.status >= 429) throw error;
    toast(error.message);
    return [];
  };
  const asked = records.slice(0, MOST_LINES).map((record) => read(record).catch(skip));
  return (await Promise.all(asked)).flat();
}
