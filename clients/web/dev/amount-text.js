const SUFFIXES = ["", "k", "m", "b", "t"];
/** A separator counts only between threes, so that "2,5" is not taken for 25. */
const AMOUNT = /^(\d{1,3}(?:[, _]\d{3})+|\d*)(\.\d*)?(?:e([+-]?\d+)|\s*([kmbt]))?$/;

/**
 * Turns an amount as a person would type it, such as "2,500" or "1.5M", into one for the server.
 * @param {string} typed
 */
export function readAmount(typed) {
  const match = AMOUNT.exec(typed.trim().toLowerCase()) ?? [];
  const [, whole = "", fraction = "", exponent, suffix = ""] = match;
  if (!/\d/.test(whole + fraction)) {
    throw new Error("Type an amount of 0 or more, such as 2,500, 0.5, 1.5M or 1e9.");
  }
  const digits = `${whole.replace(/\D/g, "") || 0}.${fraction.slice(1) || 0}`;
  return `${digits}e${exponent ?? 3 * SUFFIXES.indexOf(suffix)}`;
}
