// Takes the entries of a list down to the versions that are written, where that loses nothing.

import { Codec, VERSION_KEY } from "./codec.js";
import { contract } from "./contract.js";
import { findingOf } from "./finding.js";
import { canonical, depthOf, isObject, type Json, type JsonObject, print } from "./json.js";
import { run } from "./migrate.js";
import { MAX_DEPTH, parse } from "./parse.js";
import type { Downgrade, History } from "./shape.js";
import { fold } from "./spelling.js";

/** An entry on its way out: a module at its newest version, or the text of one that was not read. */
export interface Written {
  readonly name: string | undefined;
  entry: JsonObject | string;
}

/** The entries that are left once each part has gone back into its module. */
export function goDown(entries: readonly Written[]): Written[] {
  const joined = new Set<Written>();
  const ways = entries.flatMap((own) => {
    const history = own.name === undefined ? undefined : contract.get(own.name);
    return history?.write ? [{ own, history, way: history.write }] : [];
  });
  // A module comes before its parts, which go their own way only if it stays.
  for (const { own, history, way } of ways.sort((a, b) => b.way.joins.length - a.way.joins.length)) {
    if (typeof own.entry === "string" || joined.has(own)) continue;
    const whole = dataOf(own.entry);
    const parts = way.joins.flatMap((join) => gather(whole, join, entries));
    const isRival = (other: Written): boolean =>
      other !== own && !parts.includes(other) && other.name !== undefined && way.rivals.includes(fold(other.name));
    const older = entries.some(isRival) ? undefined : olderData(history, way, whole);
    if (!older) continue;
    own.entry = new Map([...own.entry, ["StructName", way.name], ["Data", older]]);
    for (const part of parts) joined.add(part);
  }
  return entries.filter((entry) => !joined.has(entry));
}

/** Puts one part into the whole, if the list has it and it has no keys beside its data. */
function gather(whole: JsonObject, { module, keys }: Downgrade["joins"][number], entries: readonly Written[]): Written[] {
  const part = entries.find(({ name }) => name === module);
  const parent = keys.slice(0, -1).reduce<Json | undefined>((json, key) => (isObject(json) ? json.get(key) : undefined), whole);
  const key = keys[keys.length - 1] ?? "";
  if (!part || typeof part.entry === "string" || part.entry.size > 2 || !isObject(parent) || parent.has(key)) return [];
  parent.set(key, dataOf(part.entry));
  return [part];
}

/** The older data, if it is valid there and comes back up as the same value. */
function olderData(history: History, way: Downgrade, whole: JsonObject): JsonObject | undefined {
  const after = (data: JsonObject, ...plans: Downgrade["up"][]): JsonObject => {
    const edited = copy(data);
    run(plans.flat(), edited);
    return edited;
  };
  try {
    const [codec, older] = [Codec.of(history, way.version), after(whole, way.fill, way.down)];
    if (depthOf(older) > MAX_DEPTH - 2) return undefined;
    codec.read(older, way.open);
    const isSame = canonical(after(older, way.up, way.fill, way.blank)) === canonical(after(whole, way.fill, way.blank));
    return isSame ? codec.stamped(older) : undefined;
  } catch (error) {
    findingOf(error);
    return undefined;
  }
}

function dataOf(entry: JsonObject): JsonObject {
  const data = copy(entry.get("Data") ?? null);
  data.delete(VERSION_KEY);
  return data;
}

function copy(object: Json): JsonObject {
  return parse(print(object)) as JsonObject;
}
