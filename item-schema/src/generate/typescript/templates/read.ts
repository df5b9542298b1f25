import { type Member, type Reading, settle } from "./clash.js";
import { Codec, type Decoded, refuseVersionKey, unknownVersion, VERSION_KEY } from "./codec.js";
import { unknownKey } from "./decode.js";
import { type Finding, findingOf, ModuleError, orThrow, quote, Refusal, under } from "./finding.js";
import { canonical, isObject, type Json, type JsonObject, print, RawJson } from "./json.js";
import { respelledEntry } from "./lenient.js";
import { canGive, firstVersion, historyOf, nameAt, newestName, partKey, partsAfter } from "./lineage.js";
import { hasHookAfter, migrate, refuseStrayKeys } from "./migrate.js";
import { JsonNumber } from "./number.js";
import { MAX_ENTRIES, parse, type Parsed, parseEntry, parseList } from "./parse.js";
import type { History } from "./shape.js";
import { equalIgnoringCase, fold, integerIn, spellingsOf } from "./spelling.js";
import { asWritten } from "./tree.js";
import type { ModuleData, StateModule } from "./types.js";
import { LOADED } from "./unknown-keys.js";
import { writeModules } from "./write.js";

/** The verdict on one entry of a list. */
export type ModuleEntry =
  | {
      /** Valid, and brought to the newest version. */
      readonly status: "read";
      readonly module: StateModule;
    }
  | {
      /**
       * A `carried` entry is valid, but has no typed value: it needs the game's code to migrate,
       * or, in open mode, is unknown, too new or clashes with a newer entry. `items validate` refuses an `invalid` one.
       */
      readonly status: "carried" | "invalid";
      /** Its `StructName`, if it has one. */
      readonly name: string | undefined;
      /** Its text as it came, which is what is written back. */
      readonly raw: string;
      /** The first reason why it was not read. */
      readonly finding: Finding;
    };

export interface ReadOptions {
  /** Lets unknown names, versions and keys pass, as `items validate --open` does. */
  readonly open?: boolean | undefined;
  /** Takes every spelling that the game loads, as `items validate --lenient` does. Use it for what Unreal writes. */
  readonly lenient?: boolean | undefined;
}

export const ENTRY_KEYS: readonly string[] = ["StructName", "Data"];

const MAX_VERSION = 2n ** 31n - 1n;

/**
 * Validates a list entry by entry, and reads each that it can. A bad entry never spoils another.
 * One that is split gives several, and one that only repeats another under an old name gives none.
 *
 * @param input The list as it came, or `null` for SQL's NULL, which has no modules. `JSON.parse` would already have rounded long numbers.
 * @throws {@link ModuleError} If the input is not JSON, not a list, or past a limit.
 */
export function readModules(input: string | Uint8Array | null, options: ReadOptions = {}): ModuleEntry[] {
  if (input === null) return [];
  const [names, open, lenient] = [new Set<string>(), options.open ?? false, options.lenient ?? false];
  const readings = orThrow(() => parseList(input, lenient)).map((parsed) => read(parsed, names, open, lenient));
  settle(readings);
  let room = MAX_ENTRIES - readings.length;
  return readings.flatMap(({ members, clash, failure, unread }) => {
    if (clash !== undefined && failure?.status !== "invalid") {
      const refusal = new Refusal("duplicate", `another entry has a different ${clash}`, ["StructName"]);
      return unread(open ? "carried" : "invalid", refusal);
    }
    if (members.length > room + 1) return unread("carried", new Refusal("limit", "the list has no room for its parts"));
    room -= Math.max(members.length - 1, 0);
    return failure ?? members.map(({ entry }) => entry);
  });
}

interface Given extends Member {
  readonly entry: ModuleEntry;
  /** Its data, if it was read. */
  readonly decoded?: Decoded;
}

interface Read extends Reading<Given> {
  readonly failure?: ModuleEntry;
  readonly unread: (status: "carried" | "invalid", error: unknown) => ModuleEntry;
}

function read(parsed: Parsed, names: Set<string>, open: boolean, lenient: boolean): Read {
  const name = nameOf(parsed.json);
  const unread: Read["unread"] = (status, error) => ({ status, name, raw: parsed.raw, finding: findingOf(error) });
  let load: () => Given[];
  try {
    if (name !== undefined) claim(names, name);
    load = validate(lenient ? { ...parsed, json: respelledEntry(parsed.json) } : parsed, open, lenient);
  } catch (error) {
    return { name, members: [], failure: unread("invalid", error), unread };
  }
  try {
    return { name, members: load(), unread };
  } catch (error) {
    return { name, members: [], failure: unread("carried", error), unread };
  }
}

/**
 * The data of the module of that name, or `undefined` if the list has none.
 *
 * @throws {@link ModuleError} If its entry could not be read, or one that would give it by a rename or
 * a split, so that it is not mistaken for absent.
 */
export function getModule<Name extends keyof ModuleData>(
  entries: Iterable<ModuleEntry>,
  name: Name,
): ModuleData[Name] | undefined {
  let withheld: Finding | undefined;
  for (const entry of checked(entries)) {
    if (entry.status === "read") {
      const { StructName, Data }: { StructName: string; Data: unknown } = entry.module;
      if (StructName === name) return Data as ModuleData[Name];
    } else if (withholds(entry, name)) {
      withheld ??= entry.finding;
    }
  }
  if (withheld) throw new ModuleError(withheld, name);
  return undefined;
}

/** @throws TypeError For a list's text or parsed JSON, which a caller in JavaScript can give in place of its entries. */
export function checked(entries: Iterable<ModuleEntry>): ModuleEntry[] {
  const all = [...entries];
  if (all.every(({ status }) => ["read", "carried", "invalid"].includes(status))) return all;
  throw new TypeError("expected the entries that readModules gives");
}

/** Whether an entry that was not read would give the module of that newest name. */
export function withholds(entry: ModuleEntry, name: string): boolean {
  return entry.status !== "read" && entry.name !== undefined && canGive(entry.name, versionOf(entry.name, entry.raw), name);
}

/** The version of an entry that was not read, if a split depends on it and it can be found. */
function versionOf(name: string, raw: string): number {
  const stamp = newestName(name) && memberOf(memberOf(parseEntry(raw).json, "Data"), VERSION_KEY);
  return asVersion(typeof stamp === "string" ? integerIn(stamp) : stamp) ?? 1;
}

function asVersion(json: Json | undefined): number | undefined {
  const version = json instanceof JsonNumber ? json.toInteger() : undefined;
  return version === undefined || version < 1n || version > MAX_VERSION ? undefined : Number(version);
}

/** Of several spellings of the key it takes the canonical one, or else the least, so that their order means nothing. */
function memberOf(json: Json | undefined, key: string): Json | undefined {
  return isObject(json) ? json.get(json.has(key) ? key : (spellingsOf(json, key).sort()[0] ?? key)) : undefined;
}

export function claim(names: Set<string>, name: string): void {
  if (names.has(fold(name))) {
    throw new Refusal("duplicate", "an earlier entry has that name", ["StructName"]);
  }
  names.add(fold(name));
}

/** The name under which the game holds an entry, however its key is spelled. */
export function nameOf(entry: Json): string | undefined {
  const name = memberOf(entry, "StructName");
  return typeof name === "string" ? name : undefined;
}

export function unknownModule(name: string): Refusal {
  return new Refusal("unknown-module", `the contract has no module ${quote(name)}`, ["StructName"]);
}

/** Refuses an invalid entry. For a valid one, gives the function that tries to load it. */
function validate({ json: entry, problem }: Parsed, open: boolean, lenient: boolean): () => Given[] {
  if (problem) {
    if (problem.path[0] === "Data" && problem.path.length > 1) problem.path.shift();
    throw problem;
  }
  if (!isObject(entry)) throw new Refusal("value", "an entry must be an object");
  const name = required(entry, "StructName");
  if (typeof name !== "string") throw new Refusal("value", "must be a string", ["StructName"]);
  const data = required(entry, "Data");
  if (!isObject(data)) throw new Refusal("value", "must be an object", ["Data"]);

  const others = [...entry].filter(([key]) => !ENTRY_KEYS.includes(key));
  // A second spelling of `StructName` or `Data` passes an open schema, but the game holds it.
  const respelled = others.find(([key]) => ENTRY_KEYS.some((k) => equalIgnoringCase(k, key)));
  if (!open) refuseKey(others[0]);
  const carry = (refusal: Refusal): (() => never) => {
    if (!open) throw refusal;
    refuseKey(respelled);
    return () => {
      throw refusal;
    };
  };

  const history = historyOf(name);
  if (!history) return carry(unknownModule(name));
  const version = takeVersion(data);
  if (!history.versions[version] || nameAt(history, version) !== name) {
    refuseVersionKey(data);
    if (version < firstVersion(history)) throw unknownVersion(history, name);
    return carry(unknownVersion(history, name));
  }
  const codec = Codec.of(history, version);
  const decoded = codec.read(lenient ? codec.normalized(data) : data, open);
  if (decoded.unknownKeys > 0) refuseStrayKeys(history, version, data);

  return () => {
    refuseKey(respelled);
    // To the game, an unknown key may be a known one in another case.
    const isCurrent = version === history.newest && decoded.unknownKeys === 0;
    if (isCurrent) return [given(history, decoded, others)];
    // Steps take every spelling, and a program's function need not.
    return upgrade(history, version, hasHookAfter(history, version) ? codec.complete(codec.load(data).value) : data, others);
  };
}

type Others = readonly (readonly [string, Json])[];

/** The module at its newest version, and then those that are split off it. */
export function upgrade(history: History, version: number, data: JsonObject, others: Others): Given[] {
  migrate(history, version, data);
  const parts = partsAfter(history, version).flatMap((name) => {
    const part = data.get(partKey(name)) ?? null;
    data.delete(partKey(name));
    if (part === null) return [];
    if (!isObject(part)) throw new Refusal("migration", `only an object can be split off as ${name}`);
    refuseVersionKey(part);
    const own = historyOf(name);
    return own ? upgrade(own, 1, part, []) : [unknownPart(name, part)];
  });
  return [given(history, Codec.of(history, history.newest).load(data), others), ...parts];
}

export function given(history: History, decoded: Decoded, others: Others): Given {
  const [{ value }, codec] = [decoded, Codec.of(history, history.newest)];
  const hasUnknownKeys = decoded.unknownKeys > 0 || others.length > 0;
  const loaded = hasUnknownKeys ? { [LOADED]: { name: history.name, data: print(codec.write(value)), others } } : {};
  const kept = others.map(([key, member]) => [key, new RawJson(print(member))] as const);
  const module = { StructName: history.name, Data: value, ...Object.fromEntries(kept), ...loaded } as StateModule;
  if (!("toJSON" in module)) Object.defineProperty(module, "toJSON", { value: toJSON, writable: true, configurable: true });
  const identities = (): string[] => {
    const whole = canonical([asWritten(codec.layout, codec.layout.root, codec.write(value)), new Map(others)]);
    return hasUnknownKeys ? [whole] : [whole, codec.identity(value)];
  };
  return { name: history.name, entry: { status: "read", module, ...loaded }, decoded, identities };
}

/** For `JSON.stringify`, which would leave out the version, so that the next reader migrated the module again. */
function toJSON(this: StateModule): unknown {
  const text = writeModules([this]).slice(1, -1);
  const plain: unknown = JSON.parse(text);
  if (canonical(parse(JSON.stringify(plain))) === canonical(parse(text))) return plain;
  throw new TypeError("JSON.stringify would round a number of this module; call writeModules");
}

/** A part whose module is retired stays at version 1. */
function unknownPart(name: string, data: JsonObject): Given {
  const stamped = new Map<string, Json>([[VERSION_KEY, new JsonNumber("1")], ...data]);
  const raw = print(new Map<string, Json>([["StructName", name], ["Data", stamped]]));
  return { name, entry: { status: "carried", name, raw, finding: findingOf(unknownModule(name)) }, identities: () => [] };
}

function refuseKey(member: [string, Json] | undefined): void {
  if (!member) return;
  under(member[0], () => {
    throw unknownKey(member[0], ENTRY_KEYS);
  });
}

function required(object: JsonObject, key: string): Json {
  const value = object.get(key);
  if (value !== undefined) return value;
  const [other] = spellingsOf(object, key);
  throw other === undefined
    ? new Refusal("missing-key", "is missing", [key])
    : new Refusal("spelling", `must be spelled so, and not ${quote(other)}`, [key]);
}

export function takeVersion(data: JsonObject): number {
  const version = asVersion(required(data, VERSION_KEY));
  if (version === undefined) throw new Refusal("value", "must be an integer from 1", [VERSION_KEY]);
  data.delete(VERSION_KEY);
  return version;
}
