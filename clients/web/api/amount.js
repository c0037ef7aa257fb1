/** The server counts two numbers as equal if they agree to 25 digits, so more would only be noise. */
const DIGITS = 24;
const SHOWN_DIGITS = 3;
const SUFFIXES = ["", "K", "M", "B", "T"];
const DECIMAL = /^(-?\d+)(?:\.(\d+))?(?:e([+-]?\d{1,15}))?$/i;

/** @typedef {Amount | string | number} AmountLike */

/** A decimal number of any size, such as the API's `"1.25e400"`. It never changes. */
export class Amount {
  #coefficient;
  #exponent;
  /** The power of ten of the first digit. */
  #magnitude;

  /**
   * The number `coefficient * 10 ** exponent`. Outside this class, use `Amount.of`.
   * @param {bigint} coefficient
   * @param {number} exponent
   * @internal
   */
  constructor(coefficient, exponent) {
    const excess = Math.max(0, digitsOf(coefficient).length - DIGITS);
    const unit = tenTo(excess);
    this.#coefficient = (coefficient + (coefficient < 0n ? -unit : unit) / 2n) / unit;
    this.#exponent = coefficient === 0n ? 0 : exponent + excess;
    this.#magnitude = this.#exponent + digitsOf(this.#coefficient).length - 1;
  }

  /**
   * @param {AmountLike} [value] The API leaves out what is 0, so nothing is 0.
   * @returns {Amount}
   */
  static of(value = 0) {
    if (value instanceof Amount) return value;
    const parts = DECIMAL.exec(String(value).trim());
    if (!parts) throw new TypeError(`"${value}" is not an amount.`);
    const [, whole, fraction = "", exponent = "0"] = parts;
    return new Amount(BigInt(whole + fraction), Number(exponent) - fraction.length);
  }

  get isZero() {
    return this.#coefficient === 0n;
  }

  /**
   * @param {AmountLike} other
   * @returns {Amount}
   */
  plus(other) {
    const that = Amount.of(other);
    if (this.isZero || that.isZero) return this.isZero ? that : this;
    const gap = this.#magnitude - that.#magnitude;
    if (Math.abs(gap) > DIGITS + 1) return gap > 0 ? this : that;
    const exponent = Math.min(this.#exponent, that.#exponent);
    return new Amount(this.#inUnitsOf(exponent) + that.#inUnitsOf(exponent), exponent);
  }

  /** @param {AmountLike} other */
  minus(other) {
    const that = Amount.of(other);
    return this.plus(new Amount(-that.#coefficient, that.#exponent));
  }

  /** @param {AmountLike} other */
  times(other) {
    const that = Amount.of(other);
    return new Amount(this.#coefficient * that.#coefficient, this.#exponent + that.#exponent);
  }

  /** @param {AmountLike} other Throws a `RangeError` if it is 0. */
  dividedBy(other) {
    const that = Amount.of(other);
    const exponent = this.#exponent - 2 * DIGITS - 1;
    return new Amount(this.#inUnitsOf(exponent) / that.#coefficient, exponent - that.#exponent);
  }

  /** @returns {Amount} */
  floor() {
    if (this.#exponent >= 0) return this;
    const whole = this.#magnitude < 0 ? 0n : this.#coefficient / tenTo(-this.#exponent);
    return new Amount(this.compare(new Amount(whole, 0)) < 0 ? whole - 1n : whole, 0);
  }

  /**
   * -1 if this is the smaller, 1 if it is the larger, and otherwise 0.
   * @param {AmountLike} other
   */
  compare(other) {
    return Math.sign(Number(this.minus(other).#coefficient));
  }

  /** The nearest double, which is Infinity past 1.8e308. */
  toNumber() {
    return Number(`${this.#coefficient}e${this.#exponent}`);
  }

  /** Every digit, in a form that the API and `Amount.of` take. */
  toString() {
    const isPlain = this.#magnitude > -7 && this.#magnitude < 21;
    return isPlain ? this.#write(DIGITS, 0) : this.#writeWithExponent(DIGITS);
  }

  toJSON() {
    return this.toString();
  }

  /**
   * Three digits, for a player. It is rounded down, so never shows more than they have, or less
   * than they owe.
   * @returns {string}
   */
  format() {
    const unit = this.#magnitude - SHOWN_DIGITS + 1;
    const digits = new Amount(this.#coefficient, this.#exponent - unit).floor();
    return new Amount(digits.#coefficient, digits.#exponent + unit).#writeShort();
  }

  #writeShort() {
    const thousands = Math.max(0, Math.floor(this.#magnitude / 3));
    const isPlain = this.#magnitude > -4 && thousands < SUFFIXES.length;
    return isPlain
      ? this.#write(SHOWN_DIGITS, 3 * thousands) + SUFFIXES[thousands]
      : this.#writeWithExponent(SHOWN_DIGITS);
  }

  /** @param {number} exponent At most this amount's own. */
  #inUnitsOf(exponent) {
    return this.#coefficient * tenTo(this.#exponent - exponent);
  }

  /** @param {number} length */
  #writeWithExponent(length) {
    return `${this.#write(length, this.#magnitude)}e${this.#magnitude}`;
  }

  /**
   * The first `length` digits of this amount divided by `10 ** power`.
   * @param {number} length
   * @param {number} power
   */
  #write(length, power) {
    const places = this.#magnitude - power;
    const zeros = "0".repeat(Math.max(0, -places));
    const digits = zeros + digitsOf(this.#coefficient).slice(0, length);
    const point = Math.max(0, places) + 1;
    const whole = digits.slice(0, point).padEnd(point, "0");
    const fraction = digits.slice(point).replace(/0+$/, "");
    return `${this.#coefficient < 0n ? "-" : ""}${whole}${fraction && `.${fraction}`}`;
  }
}

/** @param {bigint} number */
function digitsOf(number) {
  return String(number < 0n ? -number : number);
}

/** @param {number} power */
function tenTo(power) {
  return 10n ** BigInt(power);
}
