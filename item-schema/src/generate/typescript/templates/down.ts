// Takes the entries of a list down to the versions that are written, where that loses nothing.

import { Codec, type Decoded, refuseVersionKey, VERSION_KEY } from "./codec.js";
import { contract } from "./contract.js";
import { findingOf, Refusal } from "./finding.js";
import { depthOf, isObject, type Json, type JsonObject, print } from "./json.js";
import { run } from "./migrate.js";
import { MAX_DEPTH, parse, tooDeep } from "./parse.js";
import { upgrade } from "./read.js";
import type { Downgrade, History } from "./shape.js";
import { fold } from "./spelling.js";
import { asWritten } from "./tree.js";

/** A module that is written at its newest version, where an older build cannot read it. */
export interface Stay {
  /** Its index among the entries that were given. */
  readonly entry: number;
  readonly name: string;
  /** For people. The wording may change. */
  readonly reason: string;
}

/** An entry to be written: a module at its newest version, or the text of an entry that was not read. */
export interface Written {
  readonly name: string | undefined;
  entry: JsonObject | string;
}

/** For each split-off module, the module that it is merged back into. */
const parents = new Map([...contract.values()].flatMap(({ name, write }) => write?.joins.map(({ module }) => [module, name] as const) ?? []));

/** Takes the entries down, and returns those that are left once each part is merged back into its module. */
export function goDown(entries: readonly Written[], onStay: (stay: Stay) => void): Written[] {
  const [joined, reasons] = [new Set<Written>(), new Map<Written, string>()];
  const ways = entries.flatMap((own) => {
    const history = own.name === undefined ? undefined : contract.get(own.name);
    return history?.write ? [{ own, history, way: history.write }] : [];
  });
  // A module goes before its parts, which go down separately only if the module stays.
  for (const { own, history, way } of ways.sort((a, b) => b.way.joins.length - a.way.joins.length)) {
    if (typeof own.entry === "string" || joined.has(own)) continue;
    const came = new Map<string, Decoded>();
    const whole = dataOf(history.name, own.entry, came);
    const parts = way.joins.flatMap((join) => gather(whole, join, entries, came));
    const isRival = (other: Written): boolean =>
      other !== own && !parts.includes(other) && other.name !== undefined && way.rivals.includes(fold(other.name));
    try {
      if (entries.some(isRival)) throw refusal("another entry, which cannot go with it, has its old name or is a part of it");
      own.entry = new Map([...own.entry, ["StructName", way.name], ["Data", olderData(history, way, whole, came)]]);
      for (const part of parts) joined.add(part);
    } catch (error) {
      const { path, message } = findingOf(error);
      reasons.set(own, `it cannot go down to version ${String(way.version)}: ${path && `${path}: `}${message}`);
    }
  }
  for (const [index, own] of entries.entries()) {
    if (typeof own.entry === "string" || own.name === undefined || joined.has(own)) continue;
    const parent = parents.get(own.name);
    const reason = reasons.get(own) ?? (parent && `it is written inside ${parent}, and there is none that can take it`);
    if (reason) onStay({ entry: index, name: own.name, reason });
  }
  return entries.filter((entry) => !joined.has(entry));
}

/** Puts one part into the whole, if the list has it and it has no keys beside its data. */
function gather(whole: JsonObject, { module, keys }: Downgrade["joins"][number], entries: readonly Written[], came: Map<string, Decoded>): Written[] {
  const part = entries.find(({ name }) => name === module);
  const parent = keys.slice(0, -1).reduce<Json | undefined>((json, key) => (isObject(json) ? json.get(key) : undefined), whole);
  const key = keys[keys.length - 1] ?? "";
  if (!part || typeof part.entry === "string" || part.entry.size > 2 || !isObject(parent) || parent.has(key)) return [];
  parent.set(key, dataOf(module, part.entry, came));
  return [part];
}

/** The data at the older version. Refuses unless it is valid there, and reads back as the modules in `came`. */
function olderData(history: History, way: Downgrade, whole: JsonObject, came: ReadonlyMap<string, Decoded>): JsonObject {
  if (way.obstacle !== null) throw refusal(way.obstacle);
  run(way.down, whole, history.name);
  if (depthOf(whole) > MAX_DEPTH - 2) throw tooDeep();
  refuseVersionKey(whole);
  const codec = Codec.of(history, way.version);
  const normalized = codec.normalized(whole);
  const unknownKeys = [...came.values()].reduce((sum, own) => sum + own.unknownKeys, 0);
  if (codec.read(normalized, true).unknownKeys > unknownKeys) throw refusal("it has a key that only a newer version has");

  const older = asWritten(codec.layout, codec.layout.root, normalized) as JsonObject;
  const again = upgrade(history, way.version, parse(print(older)) as JsonObject, []);
  const isSame = again.every(({ name, decoded }) => {
    const before = came.get(name);
    if (!before || before.unknownKeys !== decoded?.unknownKeys) return false;
    return newestCodec(name).identity(before.value) === newestCodec(name).identity(decoded.value);
  });
  if (!isSame || again.length !== came.size) throw refusal("it would come back up as another value");
  return codec.stamped(older);
}

/** A copy of an entry's data as the game would write it, without its version. Its decoded value is added to `came`. */
function dataOf(name: string, entry: JsonObject, came: Map<string, Decoded>): JsonObject {
  const [codec, data] = [newestCodec(name), parse(print(entry.get("Data") ?? null)) as JsonObject];
  data.delete(VERSION_KEY);
  came.set(name, codec.read(data, true));
  return asWritten(codec.layout, codec.layout.root, data) as JsonObject;
}

function newestCodec(name: string): Codec {
  const history = contract.get(name);
  if (!history) throw new Error("contract.ts is damaged: generate it again");
  return Codec.of(history, history.newest);
}

function refusal(reason: string): Refusal {
  return new Refusal("migration", reason);
}
