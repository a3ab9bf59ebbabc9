// Everything that the browser keeps, as one file.

/** @import { Context } from "./context.js" */
/** @import { Stored } from "./database.js" */

import { PUZZLES } from "./puzzle-set.js";

const FORMAT = "pentad-backup";
const VERSION = 1;

/** @type {(file: Blob) => Promise<boolean>} */
export const isBackup = async (file) => /^\s*\{\s*"format"\s*:\s*"pentad-backup"/.test(await file.slice(0, 99).text());

/** @type {(context: Context) => Promise<Blob>} */
export async function saveEverything({ store, preferences }) {
  await store.flush();
  const documents = await Promise.all((await store.list()).map(({ id }) => store.database.read(id)));
  return new Blob([JSON.stringify({ format: FORMAT, version: VERSION, choices: preferences.now, documents })]);
}

/** @type {(stored: Stored) => boolean} */
function isWhole({ header, body, writes }) {
  const hasHeader = [header?.id, header?.title, header?.summary].every((it) => typeof it === "string");
  const hasBody = ["game", "study"].includes(header?.kind) ? Array.isArray(body?.tree?.nodes) : body instanceof Object;
  const hasWrites = Array.isArray(writes) && writes.every((it) => typeof it?.key === "string" && it.time > 0);
  return hasHeader && Number.isFinite(header.saved) && hasBody && hasWrites;
}

/**
 * Adds a file's documents to those here, and gives the count of those that it added. Nothing here is overwritten.
 * A document that has anything which the one here lacks becomes a copy.
 * @type {(context: Context, file: Blob) => Promise<number>}
 */
export async function loadEverything({ store, preferences }, file) {
  /** @type {{version: number, choices?: {solved?: string[]}, documents: Stored[]}} */
  const { version, choices, documents } = await new Response(file).json().catch(() => {
    throw new Error("it is cut short or damaged");
  });
  if (version !== VERSION) throw new Error(`it is of version ${version}, and this Pentad reads version ${VERSION}`);
  if (!Array.isArray(documents) || !documents.every((it) => it && isWhole(it))) throw new Error("it is damaged");
  const isFirstUse = (await store.list()).length === 0;
  let added = 0;
  for (const { header, body, writes } of documents) {
    const { kind, title, summary, saved } = header;
    const here = header.id === PUZZLES ? null : await store.database.read(header.id);
    const times = new Map(here?.writes.map(({ key, time }) => [key, time]));
    const isKnown = writes.every(({ key, time }) => key === "binned" || times.get(key) === time);
    if (here && isKnown) continue;
    const id = here ? `${header.id}-${saved}` : header.id;
    if (here && (await store.database.read(id))) continue;
    store.write({ id, body, writes, label: { kind, title, summary, saved } });
    added += Number(id !== PUZZLES);
  }
  await store.flush();
  const theirs = Array.isArray(choices?.solved) ? choices.solved : [];
  preferences.update(({ solved }) => ({ ...(isFirstUse && choices), solved: [...new Set([...solved, ...theirs])] }));
  return added;
}
