// The steps `scale` and `convert`. They work on a number's digits, and never on a double. Each
// gives `undefined` for a value that it has no result for.

import { nanosecondsOf, printTime, toTag } from "./conversions.js";
import type { Json } from "./json.js";
import { exact, JsonNumber } from "./number.js";
import type { Conversion, Scaling } from "./shape.js";
import { integerIn } from "./spelling.js";

const MAX_DIGITS = 1000;
const QUOTIENT_PLACES = 30;
const PLAIN_NUMBER = /^-?(0|[1-9]\d{0,999})(\.\d{1,1000})?$/;

export function scale(json: Json, { by, per, round }: Scaling): Json | undefined {
  const text = numberIn(json);
  if (text === undefined) return json === null ? null : undefined;
  const [[digits, exponent], [factor, power]] = [parts(text), parts(by)];
  const [whole = "", fraction = ""] = plain(digits * factor, exponent + power).split(".");
  const [dividend, places] = [BigInt(whole + fraction), fraction.length];
  if (round === null) {
    const quotient = (dividend * tenTo(QUOTIENT_PLACES)) / BigInt(per);
    return new JsonNumber(plain(quotient, -places - QUOTIENT_PLACES));
  }
  const divisor = BigInt(per) * tenTo(places);
  const rest = dividend % divisor;
  const sign = rest < 0n ? -1n : 1n;
  const isAwayFromZero = { down: rest < 0n, up: rest > 0n, nearest: 2n * rest * sign >= divisor }[round];
  return new JsonNumber(String(dividend / divisor + (isAwayFromZero ? sign : 0n)));
}

export function convert(json: Json, conversion: Conversion): Json | undefined {
  if (conversion.to === "list") return json === null ? [] : [json];
  if (json === null) return null;
  const text = typeof json === "boolean" ? String(Number(json)) : numberIn(json);
  const integer = text === undefined ? undefined : new JsonNumber(text).toInteger();
  switch (conversion.to) {
    case "string":
      if (typeof json === "string" || typeof json === "boolean") return String(json);
      return text === undefined ? undefined : plain(...parts(text));
    case "number":
      return typeof json === "string" && PLAIN_NUMBER.test(json) ? new JsonNumber(json) : undefined;
    case "element":
      return Array.isArray(json) && json.length <= 1 ? (json[0] ?? null) : undefined;
    case "integer":
      return isWithin(integer, conversion.min, conversion.max) ? new JsonNumber(String(integer)) : undefined;
    case "boolean":
      if (json === "true" || json === "false") return json === "true";
      return isWithin(integer, "0", "1") ? integer === 1n : undefined;
    case "name":
    case "tag":
    case "gameplay_tag":
      return toTag(json, conversion.to);
    case "duration":
    case "timespan":
    case "instant": {
      const per = conversion.to === "timespan" ? "100" : "1";
      const steps = scale(json, { by: conversion.unit, per, round: conversion.round });
      if (!(steps instanceof JsonNumber) || steps.text.includes(".")) return undefined;
      return printTime(BigInt(steps.text) * BigInt(per), conversion.to);
    }
    case "count": {
      const { unit, round, syntax, min, max } = conversion;
      const nanos = typeof json === "string" ? nanosecondsOf(json, syntax) : undefined;
      const count = nanos === undefined ? undefined : scale(new JsonNumber(String(nanos)), { by: "1", per: unit, round });
      if (min === undefined || max === undefined) return count;
      return count instanceof JsonNumber && isWithin(count.toInteger(), min, max) ? count : undefined;
    }
  }
}

function isWithin(integer: bigint | undefined, min: string, max: string): boolean {
  return integer !== undefined && integer >= BigInt(min) && integer <= BigInt(max);
}

/** The text of a number that is not too long, or of a 64-bit integer that is spelled as a string. */
function numberIn(json: Json): string | undefined {
  if (typeof json === "string") {
    return isWithin(integerIn(json)?.toInteger(), "-9223372036854775808", "18446744073709551615") ? json : undefined;
  }
  if (!(json instanceof JsonNumber)) return undefined;
  const { digits, exponent } = exact(json.text);
  return exponent >= -MAX_DIGITS && exponent + digits.length <= MAX_DIGITS ? json.text : undefined;
}

function parts(text: string): [digits: bigint, exponent: number] {
  const { sign, digits, exponent } = exact(text);
  return [BigInt(sign + digits), exponent];
}

function tenTo(power: number): bigint {
  return 10n ** BigInt(power);
}

/** The text of `digits` times ten to the `exponent`, with no exponent and no needless zero. */
function plain(digits: bigint, exponent: number): string {
  const places = Math.max(-exponent, 0);
  const size = (digits < 0n ? -digits : digits) * tenTo(Math.max(exponent, 0));
  const text = String(size).padStart(places + 1, "0");
  const fraction = text.slice(text.length - places).replace(/0+$/, "");
  return (digits < 0n ? "-" : "") + text.slice(0, text.length - places) + (fraction && `.${fraction}`);
}
