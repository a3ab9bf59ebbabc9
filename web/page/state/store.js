// Keeps every change at once, and passes it to the other tabs.
//
// IndexedDB may drop a write that is under way when the tab closes. So each change first goes to a journal in
// localStorage, which is synchronous, and the next page that loads takes in what is left there.

/** @import { Change, Label, Write } from "./database.js" */

import { Database } from "./database.js";
import { keysFrom, newId, recall, remember } from "./storage.js";
import { Queue } from "./tasks.js";

const JOURNAL = "v2.change.";
/** In milliseconds. It is more than the precision of a date. */
const TICK = 0.001;

/** What every view and every tab shares of one stored thing. */
export class Entry {
  /** Until it is kept, what is written stays in this tab. */
  isKept = false;
  /** Counts the changes from anywhere. */
  version = 0;
  /** @type {Map<string, Write>} */
  writes = new Map();

  /**
   * @param {Store} store
   * @param {string} id
   * @param {any} body
   */
  constructor(store, id, body) {
    this.store = store;
    this.id = id;
    this.body = body;
  }

  /** @returns {Label} */
  get label() {
    return this.body.label;
  }

  get isBinned() {
    return Boolean(this.writes.get("binned")?.value);
  }

  /**
   * Takes in those of the writes that are the newest of their keys.
   * @param {Write[]} writes
   */
  merge(writes) {
    for (const write of writes) {
      this.store.witness(write.time);
      if (write.time <= (this.writes.get(write.key)?.time ?? 0)) continue;
      this.writes.set(write.key, write);
      this.version++;
      this.take(write);
    }
  }

  /** @param {Write} _write Each kind of entry makes of it what it means. */
  take(_write) {}

  /**
   * Stores writes that have been merged. A quiet change leaves the entry's place in the list.
   * @param {Write[]} writes
   */
  save(writes, isQuiet = false) {
    const label = isQuiet ? undefined : { ...this.label, saved: Date.now() };
    if (this.isKept && writes.length > 0) this.store.write({ id: this.id, writes, label });
  }

  keep() {
    if (this.isKept) return;
    this.isKept = true;
    const { id, body } = this;
    this.store.write({ id, body, writes: [...this.writes.values()], label: { ...this.label, saved: Date.now() } });
  }
}

export class Store {
  database = new Database();
  /** Whether the browser has promised not to clear it by itself. */
  isPersistent = false;
  #hasAsked = false;
  #channel = new BroadcastChannel("pentad");
  #lastTime = 0;
  /** @type {Map<string, WeakRef<Entry>>} */
  #entries = new Map();
  /**
   * The changes that are not in the database yet, by their keys in the journal.
   * @type {Map<string, Change>}
   */
  #waiting = new Map();
  /** Reads and writes take turns, so that an entry misses no change while it is being read. */
  #inTurn = new Queue().run;
  #listener;

  /** @param {{changed(): void, failed(error: Error): void}} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#channel.onmessage = ({ data }) => this.#inTurn(async () => this.#hear(data));
    navigator.storage?.persisted?.().then((isPersistent) => Object.assign(this, { isPersistent }));
  }

  /** A time that is later than any that this tab has seen. Its fraction keeps two tabs apart. */
  now() {
    this.witness(Math.max(Date.now() + Math.random(), this.#lastTime + TICK));
    return this.#lastTime;
  }

  /** @param {number} time */
  witness(time) {
    this.#lastTime = Math.max(this.#lastTime, time);
  }

  /** Takes in the changes that closed tabs have left in the journal. */
  recover() {
    for (const key of keysFrom("localStorage", JOURNAL).sort()) {
      const change = recall("localStorage", key);
      if (change) this.#waiting.set(key, change);
    }
    return this.flush();
  }

  /**
   * A new entry, which is not kept yet.
   * @template {Entry} T
   * @param {new (store: Store, id: string, body: any) => T} Kind
   * @param {object} body
   */
  create(Kind, body, id = newId()) {
    const entry = new Kind(this, id, body);
    this.#entries.set(id, new WeakRef(entry));
    return entry;
  }

  /**
   * The one entry of this tab that has the id, or null if there is none.
   * @template {Entry} T
   * @param {new (store: Store, id: string, body: any) => T} Kind
   * @param {string} id
   * @returns {Promise<T | null>}
   */
  open(Kind, id) {
    return this.#inTurn(async () => {
      const known = this.#entries.get(id)?.deref();
      if (known instanceof Kind) return known;
      const stored = await this.database.read(id);
      if (!stored) return null;
      const entry = Object.assign(this.create(Kind, stored.body, id), { isKept: true });
      entry.merge(stored.writes);
      return entry;
    });
  }

  list() {
    return this.#inTurn(() => this.database.list());
  }

  /** @param {Change} change */
  write(change) {
    const key = `${JOURNAL}${this.now().toFixed(4)}.${newId()}`;
    remember("localStorage", key, change);
    this.#waiting.set(key, change);
    this.#hear([change]);
    this.flush().catch(this.#listener.failed);
    if (this.#hasAsked || this.isPersistent) return;
    this.#hasAsked = true;
    navigator.storage?.persist?.().then((isPersistent) => Object.assign(this, { isPersistent }));
  }

  /**
   * @param {string} id
   * @param {boolean} isBinned
   */
  async bin(id, isBinned) {
    this.write({ id, writes: [{ key: "binned", value: isBinned ? Date.now() : null, time: this.now() }] });
    await this.flush();
  }

  /** @param {string[]} ids */
  async purge(ids) {
    await this.#inTurn(() => this.database.purge(ids));
    this.#hear([], ids);
    this.#channel.postMessage([]);
  }

  /** Ends once all changes so far are in the database. Those that fail are tried again with the next. */
  flush() {
    return this.#inTurn(async () => {
      const [keys, changes] = [[...this.#waiting.keys()], [...this.#waiting.values()]];
      if (changes.length === 0) return;
      await this.database.write(changes);
      for (const key of keys) {
        this.#waiting.delete(key);
        remember("localStorage", key, null);
      }
      this.#channel.postMessage(changes.map(({ id, writes }) => ({ id, writes })));
    });
  }

  /**
   * @param {Change[]} changes
   * @param {string[]} purged
   */
  #hear(changes, purged = []) {
    for (const { id, writes } of changes) this.#entries.get(id)?.deref()?.merge(writes);
    for (const id of purged) this.#entries.delete(id);
    this.#listener.changed();
  }
}
