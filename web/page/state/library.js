// How games come in and go out: the store's list, files, pasted text and links.

/** @import { Setting, Tree } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Header } from "./database.js" */

import { blobOf, download, fieldsOfFile, pngOf } from "./files.js";
import { isOurLink, treeOfLink } from "./link.js";
import { settingOf } from "./points.js";
import { Entry } from "./store.js";
import { counted, sentence } from "./words.js";

/** @typedef {{name?: string, base64?: string, record?: string, assume?: boolean}} Source */

/** A list shows this many more entries at a time. */
const PAGE = 50;

/**
 * Says what could not be opened, before the reason.
 * @type {<T>(what: string, work: () => Promise<T>) => Promise<T>}
 */
export async function opening(what, work) {
  try {
    return await work();
  } catch (error) {
    throw new Error(`${what} cannot be opened: ${/** @type {Error} */ (error).message}`);
  }
}

/** @type {(text: string) => string} */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @type {(title: string, format: string) => string} */
export const fileName = (title, format) =>
  `${title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "pentad"}.${format}`;

/** A file with several games. Its body has its `label`, its `source`, and the engine's `index` of it. */
class Collection extends Entry {
  /** @type {{number: number, title: string, summary: string, words: string}[]} */
  games = this.body.index.map((/** @type {string[]} */ [black, white, ...rest], /** @type {number} */ place) => {
    const [title, summary] = [`${place + 1}. ${black || "?"} – ${white || "?"}`, rest.filter(Boolean).join(" · ")];
    return { number: place + 1, title, summary, words: plain(`${title} ${summary}`) };
  });
}

export class Library {
  /** @type {Header[] | null} */
  headers = null;
  /**
   * The file whose games are listed.
   * @type {Collection | null}
   */
  collection = null;
  query = "";
  /** How many entries of each list are shown. */
  shown = PAGE;
  #context;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
  }

  async refresh() {
    this.headers = await this.#context.store.list();
    if (this.collection?.isBinned) this.collection = null;
  }

  /** @param {string} query */
  search(query) {
    [this.query, this.shown] = [query, PAGE];
  }

  showMore() {
    this.shown += PAGE;
  }

  /**
   * The entries that have every word of the query.
   * @template {{title: string, summary: string, words?: string}} T
   * @param {T[]} entries
   */
  matching(entries) {
    const wanted = plain(this.query).split(/\s+/).filter(Boolean);
    return entries.filter(({ title, summary, words = plain(`${title} ${summary}`) }) =>
      wanted.every((word) => words.includes(word)),
    );
  }

  /** @param {string} id */
  async openCollection(id) {
    this.collection = await this.#context.store.open(Collection, id);
  }

  /**
   * @param {File} file
   * @param {Setting} setting The board for a file that names none.
   */
  readFile(file, setting) {
    return opening(file.name, async () => this.#read(await fieldsOfFile(file), setting));
  }

  /**
   * @param {string} text A record or a link.
   * @param {Setting} setting The board for a record that names none.
   */
  readText(text, setting) {
    const fragment = text.trim().match(/^(?:https?:\S*)?(#\S+)$/)?.[1] ?? "";
    return isOurLink(fragment)
      ? this.readLink(fragment)
      : opening("The text", () => this.#read({ record: text }, setting));
  }

  /** @param {string} fragment */
  readLink(fragment) {
    return opening("The link", () => treeOfLink(fragment, this.#context.engine));
  }

  /** @param {number} number Of a game of the collection. */
  async readGame(number) {
    return (await this.#context.engine.ask("read", { ...this.collection?.body.source, number })).tree;
  }

  /**
   * @param {Tree} tree
   * @param {string} format One that the engine writes, or `png`.
   * @param {string} title
   */
  async save(tree, format, title) {
    const name = fileName(title, format);
    const written = await this.#context.engine.ask("write", { tree, name, format: format === "png" ? "svg" : format });
    download(format === "png" ? await pngOf(written.text ?? "") : blobOf(written), name);
    this.#context.tell(written.warnings.map(sentence).join(" "));
  }

  /**
   * Gives the first game, named after its file if it has no name. A file with more is kept whole.
   * @param {Source} fields
   * @param {Setting} setting
   * @returns {Promise<Tree>}
   */
  async #read(fields, setting) {
    const { engine, store, tell } = this.#context;
    const source = { ...fields, ...settingOf(setting), assume: true };
    const { source: format, count, index, tree, warnings } = await engine.ask("read", { ...source, index: true });
    if (count > 1) {
      const label = { kind: "collection", title: fields.name ?? "Pasted games", summary: counted(count, "game") };
      this.collection = store.create(Collection, { label, source, index });
      this.collection.keep();
    }
    const place = count > 1 ? [`this is game 1 of ${count}, and Games lists the others`] : [];
    tell([...place, ...(format === "proof" ? ["the proof is verified"] : []), ...warnings].map(sentence).join(" "));
    const isNamed = tree.title || tree.black || tree.white;
    return isNamed ? tree : { ...tree, title: fields.name?.replace(/\.\w+$/, "") };
  }
}
