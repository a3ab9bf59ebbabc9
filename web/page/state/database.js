// The browser's IndexedDB. docs/web.md describes the format.

import { upgrade } from "./migration.js";

const NAME = "pentad";
const VERSION = 2;
const TABLES = ["headers", "bodies", "values"];

/**
 * A document is a body, which never changes, and the newest value of each key that has been written since.
 * @typedef {"game" | "study" | "collection" | "puzzles"} Kind
 * @typedef {{kind: Kind, title: string, summary: string}} Label
 * @typedef {Label & {id: string, revision: number, saved: number, binned?: number | null}} Header
 * @typedef {{key: string, value: any, time: number}} Write The time is in milliseconds, and orders the writes.
 * @typedef {{header: Header, body: any, writes: Write[]}} Stored
 */

/**
 * Changes may be applied in any order and any number of times. The one that makes a document has its body.
 * @typedef {{id: string, writes: Write[], label?: Label & {saved: number}, body?: object}} Change
 */

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {(id: string) => IDBKeyRange} */
const valuesOf = (id) => IDBKeyRange.bound([id], [id, []]);

/** @type {(transaction: IDBTransaction, id: string) => Promise<Stored | null>} */
async function read(transaction, id) {
  const [header, text, writes] = await Promise.all([
    resultOf(transaction.objectStore("headers").get(id)),
    resultOf(transaction.objectStore("bodies").get(id)),
    resultOf(transaction.objectStore("values").getAll(valuesOf(id))),
  ]);
  return header ? { header, body: JSON.parse(text), writes } : null;
}

/** @type {(transaction: IDBTransaction, change: Change) => Promise<void>} */
async function apply(transaction, { id, writes, label, body }) {
  const [headers, values] = [transaction.objectStore("headers"), transaction.objectStore("values")];
  const olds = Promise.all(writes.map(({ key }) => resultOf(values.get([id, key]))));
  const [header, earlier] = await Promise.all([resultOf(headers.get(id)), olds]);
  const news = writes.filter(({ time }, place) => time > (earlier[place]?.time ?? 0));
  if (header ? news.length === 0 : !body) return;
  if (!header) transaction.objectStore("bodies").put(JSON.stringify(body), id);
  for (const write of news) values.put(write, [id, write.key]);
  const { value: binned = header?.binned } = news.findLast(({ key }) => key === "binned") ?? {};
  const newest = label && !(header?.saved > label.saved) ? label : {};
  headers.put({ ...header, ...newest, id, binned, revision: (header?.revision ?? 0) + 1 });
}

/** @type {(transaction: IDBTransaction, id: string) => void} */
function remove(transaction, id) {
  for (const table of TABLES) transaction.objectStore(table).delete(table === "values" ? valuesOf(id) : id);
}

/** @type {(transaction: IDBTransaction) => Promise<Header[]>} */
const list = (transaction) => resultOf(transaction.objectStore("headers").getAll());

/** @type {(transaction: IDBTransaction, oldVersion: number) => Promise<void>} */
async function migrate(transaction, oldVersion) {
  if (oldVersion < 1) {
    transaction.db.createObjectStore("headers", { keyPath: "id" });
    transaction.db.createObjectStore("bodies");
  }
  transaction.db.createObjectStore("values");
  for (const { id } of await list(transaction)) {
    const stored = await read(transaction, id);
    remove(transaction, id);
    if (stored) await apply(transaction, upgrade(stored));
  }
}

async function connect() {
  const request = indexedDB.open(NAME, VERSION);
  request.onupgradeneeded = ({ oldVersion }) => {
    const transaction = /** @type {IDBTransaction} */ (request.transaction);
    migrate(transaction, oldVersion).catch(() => transaction.abort());
  };
  const database = await resultOf(request).catch((error) => {
    const why = error.name === "VersionError" ? "a newer Pentad has written it" : error.message;
    throw new Error(`this browser's store cannot be opened, so nothing is kept: ${why}`);
  });
  // A newer page in another tab must be able to migrate the store.
  database.onversionchange = () => database.close();
  return database;
}

export class Database {
  /** @type {Promise<IDBDatabase> | undefined} */
  #connection;

  /** @param {IDBTransactionMode} mode */
  async #begin(mode) {
    this.#connection ??= connect();
    return (await this.#connection).transaction(TABLES, mode);
  }

  /** @param {(transaction: IDBTransaction) => Promise<void>} work */
  async #change(work) {
    const transaction = await this.#begin("readwrite");
    const done = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(new Error(`the browser did not keep it: ${transaction.error?.message}`));
    });
    await Promise.all([done, work(transaction)]);
  }

  /** The newest first. */
  async list() {
    return (await list(await this.#begin("readonly"))).sort((a, b) => b.saved - a.saved);
  }

  /** @param {string} id */
  async read(id) {
    return read(await this.#begin("readonly"), id);
  }

  /** @param {Change[]} changes */
  write(changes) {
    return this.#change(async (transaction) => {
      for (const change of changes) await apply(transaction, change);
    });
  }

  /** @param {string[]} ids Those of them that are still in the bin go for good. */
  purge(ids) {
    return this.#change(async (transaction) => {
      for (const { id, binned } of await list(transaction)) if (binned && ids.includes(id)) remove(transaction, id);
    });
  }
}
