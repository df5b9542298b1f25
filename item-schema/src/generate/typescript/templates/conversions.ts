// The parts of the step `convert` that read and print times, names and tags. Each gives `undefined` for a value that
// it has no result for. An instant counts from 1970.

import { isObject, type Json } from "./json.js";
import { spellsKey } from "./spelling.js";
import { canonicalDuration, parseDuration, parseInstant, parseTimespan } from "./time.js";

const SECOND = 1_000_000_000n;
const UNREAL_INSTANT = /^(\d{4})\.(\d\d)\.(\d\d)-(\d\d)\.(\d\d)\.(\d\d)$/;

/** @param syntax The patterns of a duration, a timespan and an instant. */
export function nanosecondsOf(spelled: string, syntax: readonly string[]): bigint | undefined {
  const text = spelled.replace(UNREAL_INSTANT, "$1-$2-$3T$4:$5:$6Z");
  const kind = syntax.findIndex((pattern) => new RegExp(pattern).test(text));
  if (kind < 2) return [parseDuration, parseTimespan][kind]?.(text);
  const fraction = (/\.(\d{1,9})/.exec(text)?.[1] ?? "").padEnd(9, "0");
  return BigInt(parseInstant(text.replace(/\.\d+/, "")).getTime()) * 1_000_000n + BigInt(fraction);
}

export function printTime(nanos: bigint, kind: "duration" | "timespan" | "instant"): string | undefined {
  const size = kind === "timespan" && nanos < 0n ? -nanos : nanos;
  const rest = ((size % SECOND) + SECOND) % SECOND;
  const [seconds, fraction] = [Number((size - rest) / SECOND), String(rest).padStart(9, "0")];
  const clock = (since1970: number): string => new Date(since1970 * 1000).toISOString().slice(0, 19);
  switch (kind) {
    case "duration":
      if (seconds < 0 || seconds > 606_399_909_939) return undefined;
      return canonicalDuration(`PT${String(Math.floor(seconds / 60))}M${String(seconds % 60)}.${fraction}S`);
    case "timespan": {
      if (seconds >= 864_000_000_000) return undefined;
      const days = String(Math.floor(seconds / 86_400)).padStart(8, "0");
      return `${nanos < 0n ? "-" : "+"}${days}.${clock(seconds % 86_400).slice(11)}.${fraction}`;
    }
    case "instant":
      if (seconds < -62_135_596_800 || seconds > 253_402_300_799) return undefined;
      return `${clock(seconds)}${`.${fraction}`.replace(/\.?0*$/, "")}Z`;
  }
}

/** A name, a tag or a gameplay tag, from any of the three. */
export function toTag(json: Json, kind: "name" | "tag" | "gameplay_tag"): Json | undefined {
  const found = isObject(json) ? [...json].filter(([key]) => spellsKey(key, "tagName")).map(([, value]) => value) : [json];
  const [text] = found;
  if (found.length > 1 || typeof text !== "string" || text === "" || text.includes("\0")) return undefined;
  const exported = /^\(tagname="([^"]*)"\)$/i.exec(text)?.[1];
  const tag = exported === "" ? "None" : (exported ?? text);
  const isTag = tag.split(".").every((part) => part !== "" && !/[^!-\uFFFF]|[,"']/.test(part));
  if (!isTag) return kind === "name" ? text : undefined;
  return kind === "gameplay_tag" ? new Map([["tagName", tag]]) : tag;
}
