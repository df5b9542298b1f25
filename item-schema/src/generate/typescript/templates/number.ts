/** A number as it was written, since a double cannot hold every one. */
export class JsonNumber {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  /** One text for each value, which `15`, `15.0` and `1.5e1` share. */
  canonical(): string {
    const { sign, digits, exponent } = exact(this.text);
    return `${sign}${digits}e${String(exponent)}`;
  }

  /** The value, if it is whole and has at most 20 digits, as any 64-bit integer has. */
  toInteger(): bigint | undefined {
    const { sign, digits, exponent } = exact(this.text);
    if (exponent < 0 || digits.length + exponent > 20) return undefined;
    return BigInt(sign + digits + "0".repeat(exponent));
  }

  /**
   * A double that, once written, the game reads as the same 32-bit float as this text. That is the nearest double,
   * unless it lies exactly halfway between two floats and could round to the wrong one.
   */
  toSingle(): number {
    const nearest = Number(this.text);
    const size = Math.abs(nearest);
    const rounded = Math.fround(size);
    const other = 2 * size - rounded;
    const isHalfway = Number.isFinite(rounded) && other !== rounded && Math.fround(other) === other;
    if (!isHalfway || new JsonNumber(String(nearest)).canonical() === this.canonical()) {
      return nearest;
    }
    const side = compare(this.text, size);
    const chosen = side === 0 || side > 0 === rounded > other ? rounded : other;
    return Math.sign(nearest) * chosen;
  }

  /** The same 32-bit float in the fewest digits. Unreal writes 0.1 as 0.10000000149011612, which may be past a bound. */
  asShortestSingle(): JsonNumber {
    const single = Math.fround(this.toSingle());
    if (single === 0) return new JsonNumber(this.text.startsWith("-") ? "-0.0" : "0");
    for (let digits = 1; digits <= 9 && Number.isFinite(single); digits++) {
      const short = new JsonNumber(single.toPrecision(digits));
      if (Math.fround(short.toSingle()) === single) return short;
    }
    return this;
  }
}

/** `digits` times ten to the `exponent`, with no needless zero at either end of the digits. */
export function exact(text: string): { sign: string; digits: string; exponent: number } {
  const sign = text.startsWith("-") ? "-" : "";
  const [mantissa = "", power = "0"] = text.slice(sign.length).split(/e/i);
  const [whole = "", fraction = ""] = mantissa.split(".");
  const all = whole + fraction;
  const start = all.search(/[1-9]/);
  if (start < 0) return { sign: "", digits: "0", exponent: 0 };
  let end = all.length;
  while (all[end - 1] === "0") end--;
  return { sign, digits: all.slice(start, end), exponent: Number(power) + whole.length - end };
}

/** Compares the size of a text with a point halfway between floats: a multiple of 2^-150. */
function compare(text: string, halfway: number): number {
  const { digits, exponent } = exact(text);
  // A halfway point has under 150 digits, so any further digits only break a tie.
  const head = digits.slice(0, 150);
  const power = exponent + digits.length - head.length;
  const left = (BigInt(head) << 150n) * 10n ** BigInt(Math.max(power, 0));
  const right = BigInt(halfway * 2 ** 150) * 10n ** BigInt(Math.max(-power, 0));
  return left === right ? digits.length - head.length : left > right ? 1 : -1;
}
