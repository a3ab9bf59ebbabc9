// Games, studies and puzzles in the browser's IndexedDB. docs/web.md describes the format.

const NAME = "pentad";
const VERSION = 1;

/**
 * @typedef {{kind: "game" | "study" | "puzzles", title: string, summary: string}} Label
 * @typedef {Label & {id: string, revision: number, saved: number}} Header
 */

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase() {
  const request = indexedDB.open(NAME, VERSION);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("headers", { keyPath: "id" });
    request.result.createObjectStore("bodies");
  };
  const database = await resultOf(request).catch((error) => {
    const why = error.name === "VersionError" ? "a newer Pentad has written it" : error.message;
    throw new Error(`this browser's store cannot be opened, so nothing is kept: ${why}`);
  });
  // A newer page in another tab must be able to migrate the store.
  database.onversionchange = () => database.close();
  return database;
}

export class Store {
  /** @type {Promise<IDBDatabase> | undefined} */
  #database;

  /** @param {IDBTransactionMode} mode */
  async #begin(mode) {
    this.#database ??= openDatabase();
    const transaction = (await this.#database).transaction(["headers", "bodies"], mode);
    const done = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(new Error(`the browser did not keep it: ${transaction.error?.message}`));
    });
    return { headers: transaction.objectStore("headers"), bodies: transaction.objectStore("bodies"), done };
  }

  /** @returns {Promise<Header[]>} The newest first. */
  async list() {
    const all = await resultOf((await this.#begin("readonly")).headers.getAll());
    return all.sort((a, b) => b.saved - a.saved);
  }

  /**
   * @param {string} id
   * @returns {Promise<{header: Header, body: any} | null>} The body's type follows from the header's kind.
   */
  async read(id) {
    const { headers, bodies } = await this.#begin("readonly");
    const [header, text] = await Promise.all([resultOf(headers.get(id)), resultOf(bodies.get(id))]);
    return header ? { header, body: JSON.parse(text) } : null;
  }

  /**
   * Replaces the revision that `base` names. If another tab has replaced it first, this becomes a new document.
   * @param {Header | null} base
   * @param {Label} label
   * @param {object} body
   * @returns {Promise<Header>}
   */
  async write(base, label, body) {
    const text = JSON.stringify(body);
    const { headers, bodies, done } = await this.#begin("readwrite");
    const stored = base && (await resultOf(headers.get(base.id)));
    const id = base && (!stored || stored.revision === base.revision) ? base.id : newId();
    const header = { ...label, id, revision: (base?.revision ?? 0) + 1, saved: Date.now() };
    headers.put(header);
    bodies.put(text, id);
    await done;
    return header;
  }

  /** @param {string} id */
  async remove(id) {
    const { headers, bodies, done } = await this.#begin("readwrite");
    headers.delete(id);
    bodies.delete(id);
    await done;
  }
}

// `crypto.randomUUID` is missing on hosts without HTTPS.
const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
