import { Codec } from "./codec.js";
import { contract } from "./contract.js";
import { goDown, type Stay, type Written } from "./down.js";
import { encodeMembers, encodeUnknown } from "./encode.js";
import { orThrow } from "./finding.js";
import { print } from "./json.js";
import { parse, parseEntry, parseList } from "./parse.js";
import { claim, ENTRY_KEYS, type ModuleEntry, nameOf, unknownModule } from "./read.js";
import { fold } from "./spelling.js";
import type { StateModule } from "./types.js";
import { carryUnknownKeys, type Loaded, loadedOf } from "./unknown-keys.js";

interface AnyModule {
  StructName: string;
  Data: unknown;
}

/**
 * The JSON of a list. A module is written with the unknown keys that it was read with, at the newest
 * version or, where it loses nothing, at the one that the contract writes. An entry that was not read
 * is written as it came.
 *
 * @param onStay Called for each module that cannot go down to the version that is written. By default it emits a
 * warning. @throws {@link ModuleError} If a module is invalid or has the name of an earlier entry, or the list is past
 * a limit.
 */
export function writeModules(entries: Iterable<ModuleEntry | StateModule>, onStay: (stay: Stay) => void = warn): string {
  const names = new Set<string>();
  const write = (entry: ModuleEntry | AnyModule): Written => {
    // A module can have kept an unknown key `status`, but an entry has no `StructName`.
    if ("StructName" in entry) return writeModule(entry, names, loadedOf(entry));
    return entry.status === "read" ? writeModule(entry.module, names, loadedOf(entry) ?? loadedOf(entry.module)) : writeRaw(entry.raw, names);
  };
  const written = Array.from(entries, (entry, index) =>
    orThrow(() => write(entry), `entry ${String(index)}`),
  );
  const texts = goDown(written, onStay).map(({ entry }) => (typeof entry === "string" ? entry : print(entry)));
  const list = `[${texts.join(",")}]`;
  orThrow(() => parseList(list));
  return list;
}

function warn({ name, reason }: Stay): void {
  process.emitWarning(`${name}: ${reason}`, "ModuleWarning");
}

function writeModule({ StructName, Data, ...others }: AnyModule, names: Set<string>, loaded: Loaded | undefined): Written {
  const history = contract.get(StructName);
  if (!history) throw unknownModule(StructName);
  claim(names, StructName);
  const codec = Codec.of(history, history.newest);
  const data = codec.write(Data);
  // Parsing finds half a surrogate pair.
  parse(print(data));
  const kept = encodeMembers(others, (key, value) => encodeUnknown(key, value, ENTRY_KEYS));
  if (loaded?.name === StructName) {
    carryUnknownKeys(codec.layout, parse(loaded.data), data);
    for (const [key, value] of loaded.others) kept.set(key, kept.get(key) ?? value);
  }
  return { name: StructName, entry: new Map([["StructName", StructName], ["Data", data], ...kept]) };
}

/** Checks the text of an unread entry. Text that is not one whole value would corrupt its neighbours. */
function writeRaw(raw: string, names: Set<string>): Written {
  const name = nameOf(parseEntry(raw).json);
  if (name !== undefined) names.add(fold(name));
  return { name, entry: raw };
}
