import { Codec, type Decoded, refuseVersionKey, unknownVersion, VERSION_KEY } from "./codec.js";
import { contract } from "./contract.js";
import { unknownKey } from "./decode.js";
import { type Finding, findingOf, ModuleError, orThrow, quote, Refusal, under } from "./finding.js";
import { isObject, type Json, type JsonObject, print, RawJson } from "./json.js";
import { migrate } from "./migrate.js";
import { JsonNumber } from "./number.js";
import { type Parsed, parseList } from "./parse.js";
import type { History } from "./shape.js";
import { equalIgnoringCase, fold, spellingsOf } from "./spelling.js";
import type { ModuleData, StateModule } from "./types.js";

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
       * or, in open mode, is unknown or too new. `items validate` refuses an `invalid` one.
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
}

export const ENTRY_KEYS: readonly string[] = ["StructName", "Data"];

const MAX_VERSION = 2n ** 31n - 1n;

/**
 * Validates a list entry by entry, and reads each that it can. A bad entry never spoils another.
 *
 * @param input The list as it came. `JSON.parse` would already have rounded its long numbers.
 * @throws {@link ModuleError} If the input is not JSON, not a list, or past a limit.
 */
export function readModules(input: string | Uint8Array, options: ReadOptions = {}): ModuleEntry[] {
  const names = new Set<string>();
  return orThrow(() => parseList(input)).map((parsed): ModuleEntry => {
    const name = nameOf(parsed.json);
    const unread = (status: "carried" | "invalid", error: unknown): ModuleEntry => {
      return { status, name, raw: parsed.raw, finding: findingOf(error) };
    };
    let load: () => StateModule;
    try {
      if (name !== undefined) claim(names, name);
      load = validate(parsed, options.open ?? false);
    } catch (error) {
      return unread("invalid", error);
    }
    try {
      return { status: "read", module: load() };
    } catch (error) {
      return unread("carried", error);
    }
  });
}

/**
 * The data of the module of that name, or `undefined` if the list has none.
 *
 * @throws {@link ModuleError} If its entry could not be read, so that no rule takes it for absent.
 */
export function getModule<Name extends keyof ModuleData>(
  entries: Iterable<ModuleEntry>,
  name: Name,
): ModuleData[Name] | undefined {
  for (const entry of entries) {
    if (entry.status === "read") {
      const { StructName, Data }: { StructName: string; Data: unknown } = entry.module;
      if (StructName === name) return Data as ModuleData[Name];
    } else if (entry.name !== undefined && equalIgnoringCase(entry.name, name)) {
      throw new ModuleError(entry.finding, name);
    }
  }
  return undefined;
}

export function claim(names: Set<string>, name: string): void {
  if (names.has(fold(name))) {
    throw new Refusal("duplicate", "an earlier entry has that name", ["StructName"]);
  }
  names.add(fold(name));
}

/** The name under which the game holds an entry, however its key is spelled. */
export function nameOf(entry: Json): string | undefined {
  if (!isObject(entry)) return undefined;
  const key = entry.has("StructName") ? "StructName" : spellingsOf(entry, "StructName").sort()[0];
  const name = key === undefined ? undefined : entry.get(key);
  return typeof name === "string" ? name : undefined;
}

export function unknownModule(name: string): Refusal {
  return new Refusal("unknown-module", `the contract has no module ${quote(name)}`, ["StructName"]);
}

/** Refuses an invalid entry. For a valid one, gives the function that tries to load it. */
function validate({ json: entry, problem }: Parsed, open: boolean): () => StateModule {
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

  const history = contract.get(name);
  if (!history) return carry(unknownModule(name));
  const version = takeVersion(data);
  if (!history.versions[version]) {
    refuseVersionKey(data);
    return carry(unknownVersion(history));
  }
  const decoded = Codec.of(history, version).read(data, open);

  return () => {
    refuseKey(respelled);
    const Data = newest(history, version, data, decoded);
    const kept = others.map(([key, value]) => [key, new RawJson(print(value))] as const);
    return { StructName: name, Data, ...Object.fromEntries(kept) } as StateModule;
  };
}

function newest(history: History, version: number, data: JsonObject, decoded: Decoded): unknown {
  // To the game, an unknown key may be a known one in another case.
  if (version === history.newest && !decoded.hasUnknownKeys) return decoded.value;
  migrate(history, version, data);
  return Codec.of(history, history.newest).load(data).value;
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

function takeVersion(data: JsonObject): number {
  const json = required(data, VERSION_KEY);
  const version = json instanceof JsonNumber ? json.toInteger() : undefined;
  if (version === undefined || version < 1n || version > MAX_VERSION) {
    throw new Refusal("value", "must be an integer from 1", [VERSION_KEY]);
  }
  data.delete(VERSION_KEY);
  return Number(version);
}
