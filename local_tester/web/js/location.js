// The end of the address, which says what a page shows.

/** Browsers refuse to rewrite the address many times a second. */
const DELAY_MS = 200;

/** What a sentence, a quotation or brackets may leave at the end of a link. */
export const STRAY = /(?:[.,;:!?)\]>"'’”]|%22|%3E|%E2%80%9[9D])$/i;

/** The fields of the address, on a page where none ends in punctuation. */
export function addressFields() {
  let text = location.hash.slice(1);
  while (STRAY.test(text)) text = text.replace(STRAY, "");
  return new URLSearchParams(text);
}

/**
 * The field `name` as text that is easy to read and survives in a link.
 * @param {string} name
 * @param {string} description of a server
 */
export const serverField = (name, description) =>
  `${name}=${encodeURIComponent(description).replace(/%3A|%2C|%3D|%2F/g, decodeURIComponent)}`;

/**
 * The description of a server in the field `name`. Its `+` is a sum, and not a space. Of the
 * punctuation at its end it keeps the brackets that it has opened.
 * @param {string} name
 * @param {string} hash
 */
export function readServerField(name, hash) {
  let text = new URLSearchParams(hash.replaceAll("+", "%2B")).get(name) ?? undefined;
  /** @param {string} text */
  const closesItsOwn = (text) =>
    text.endsWith(")") && text.split(")").length <= text.split("(").length;
  while (text && STRAY.test(text) && !closesItsOwn(text)) text = text.replace(STRAY, "");
  return text;
}

let timer = 0;

/**
 * Rewrites the address soon, unless the person has gone elsewhere by then.
 * @param {string} hash
 */
export function showAddress(hash) {
  const before = location.hash;
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    if (location.hash === before) history.replaceState(null, "", hash);
  }, DELAY_MS);
}

export const keepAddress = () => clearTimeout(timer);
