// Small values in the browser's synchronous storage. A browser may refuse it altogether, or have no room.
// The store then says so, and these go on without it.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/** @type {(area: Area, key: string) => any} */
export function recall(area, key) {
  try {
    return JSON.parse(window[area].getItem(`pentad.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Null deletes the key.
 * @type {(area: Area, key: string, value: object | null) => void}
 */
export function remember(area, key, value) {
  try {
    if (value) window[area].setItem(`pentad.${key}`, JSON.stringify(value));
    else window[area].removeItem(`pentad.${key}`);
  } catch {}
}

/** @type {(area: Area, prefix: string) => string[]} */
export function keysFrom(area, prefix) {
  try {
    return Object.keys(window[area]).flatMap((key) => (key.startsWith(`pentad.${prefix}`) ? key.slice(7) : []));
  } catch {
    return [];
  }
}

// `crypto.randomUUID` is missing on hosts without HTTPS.
export const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(2)), (it) => it.toString(36)).join("-");
