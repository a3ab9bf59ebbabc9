// How games come in and go out: the store's list, files, pasted text and links.

/** @import { Description, Setting, Tree } from "../engine/types.js" */
/** @import { Context } from "./context.js" */
/** @import { Header } from "./store.js" */

import { blobOf, download, fieldsOfFile, pngOf } from "./files.js";
import { treeOfLink } from "./link.js";
import { settingOf } from "./points.js";
import { sentence } from "./words.js";

/** @typedef {{name?: string, base64?: string, record?: string}} Source */

/**
 * Says what could not be opened, before the reason.
 * @type {<T>(what: string, work: () => Promise<T>) => Promise<T>}
 */
async function opening(what, work) {
  try {
    return await work();
  } catch (error) {
    throw new Error(`${what} cannot be opened: ${/** @type {Error} */ (error).message}`);
  }
}

export class Library {
  /** @type {Header[] | null} */
  headers = null;
  /**
   * The file that was last opened, if it has several games.
   * @type {{source: Source, count: number, games: Description[]} | null}
   */
  collection = null;
  #context;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
  }

  async refresh() {
    this.headers = (await this.#context.store.list()).filter(({ kind }) => kind !== "puzzles");
  }

  /** @param {Header} header */
  async remove({ id, title }) {
    const { store, tell, attempt } = this.#context;
    const stored = await store.read(id);
    await store.remove(id);
    if (stored) {
      const restore = () => store.write(stored.header, stored.header, stored.body).then(() => this.refresh());
      tell(`“${title}” is deleted.`, () => attempt(restore()));
    }
    await this.refresh();
  }

  /** @param {File} file */
  readFile(file) {
    return opening(file.name, async () => this.read(await fieldsOfFile(file)));
  }

  /**
   * @param {string} text A record or a link.
   * @param {Setting} setting The board for a bare list of moves, which cannot name one.
   */
  readText(text, setting) {
    if (/^\s*https?:\S*#\S+\s*$/.test(text)) return this.readLink(new URL(text).hash);
    const board = /^[\w\s,;]*$/.test(text) ? settingOf(setting) : {};
    return opening("The text", () => this.read({ ...board, record: text }));
  }

  /** @param {string} fragment */
  readLink(fragment) {
    return opening("The link", async () => {
      const tree = treeOfLink(fragment);
      return { ...tree, ...settingOf(await this.#context.engine.ask("position", { tree })) };
    });
  }

  /**
   * @param {Source} source
   * @returns {Promise<Tree>}
   */
  async read(source, number = 1) {
    const { count, games, tree, warnings } = await this.#context.engine.ask("read", { ...source, number });
    this.collection = count > 1 ? { source, count, games } : null;
    const place = count > 1 ? [`this is game ${number} of ${count}, and Games lists the others`] : [];
    this.#context.tell([...place, ...warnings].map(sentence).join(" "));
    return tree;
  }

  /**
   * @param {Tree} tree
   * @param {string} format One that the engine writes, or `png`.
   * @param {string} title
   */
  async save(tree, format, title) {
    const name = `${title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "pentad"}.${format}`;
    const written = await this.#context.engine.ask("write", { tree, name, format: format === "png" ? "svg" : format });
    download(format === "png" ? await pngOf(written.text ?? "") : blobOf(written), name);
    this.#context.tell(written.warnings.map(sentence).join(" "));
  }
}
