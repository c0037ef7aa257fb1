/** Words in their own right, which are one letter from a key that the page reads. */
const OWN_WORDS = ["tier", "next", "test", "shop", "slow", "snow", "tint", "mint", "hunt", "hit"];

/**
 * The word of `known` that `word` may be a slip for: in its case, by one letter, or by two swapped.
 * @param {string} word
 * @param {string[]} known
 */
export function meantBy(word, known) {
  const written = word.toLowerCase();
  if (OWN_WORDS.includes(written)) return undefined;
  return known.find((each) => each === written) ?? known.find((each) => isOneSlip(written, each));
}

/**
 * @param {string} one
 * @param {string} other
 */
function isOneSlip(one, other) {
  let same = 0;
  while (same < one.length && one[same] === other[same]) same++;
  const [a, b] = [one.slice(same), other.slice(same)];
  const isSwap = a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2);
  return isSwap || a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1);
}
