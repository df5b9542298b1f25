// Takes a client's edits up into the stored list.

import { unknownKey } from "./decode.js";
import { Edits, isIdentical } from "./edits.js";
import { type Finding, findingOf, orThrow, Refusal, under } from "./finding.js";
import { isObject, type JsonObject, print } from "./json.js";
import { respelledEntry } from "./lenient.js";
import { MAX_ENTRIES, type Parsed, parseList } from "./parse.js";
import { ENTRY_KEYS, given, type ModuleEntry, nameOf, takeVersion, withholds } from "./read.js";
import { equalIgnoringCase } from "./spelling.js";
import { loadedOf } from "./unknown-keys.js";
import { moduleOf, newestCodec, settled, type Values, type View, viewsOf } from "./view.js";

/** Where a client's save comes from. */
export interface MergeOptions {
  /** The name of its build. */
  readonly client: string;
  /**
   * The text that `serveModules` gave when the client was served, or `[]` for an item that it has made. Keep it, or have the client
   * send it back. To serve the stored list again in its place would take each change since then for an edit that undoes it.
   */
  readonly sent: string | Uint8Array;
}

/** An entry that stays as it was stored. With the rule `inexact` it was taken up, and could not hold all of an edit. */
export interface MergeFinding extends Finding {
  /** Its index in the client's list, unless the client has dropped it. */
  readonly entry: number | undefined;
  /** Its name there, if it has one. */
  readonly module: string | undefined;
}

export interface Merged {
  /** The list to store. */
  readonly entries: ModuleEntry[];
  /** Whether any edit was taken up. */
  readonly isChanged: boolean;
  /** Each entry that the client will not be sent as it saved it. */
  readonly findings: readonly MergeFinding[];
}

const OVERWRITES = "it would overwrite an entry that this build cannot see";

/** The rules of a merge. Any other mistake is `invalid`. */
const RULES: readonly string[] = ["version", "duplicate", "sent", "conflict", "hidden", "unmatched"];

/**
 * Takes up what a client has changed, and keeps the rest of the list that is stored now.
 *
 * @param body The list that the client has saved.
 * @throws If the contract has no such client, or a list is not JSON, not a list, or past a limit. `null` is no list, since a
 * request that lacks its list must not remove every module.
 */
export function mergeModules(stored: Iterable<ModuleEntry>, body: string | Uint8Array, { client, sent }: MergeOptions): Merged {
  const views = viewsOf(client);
  const [sentList, incoming] = [orThrow(() => parseList(sent), "sent"), orThrow(() => parseList(body))];
  const isOf = (view: View, { json }: Parsed): boolean => equalIgnoringCase(nameOf(json) ?? "", view.way.name);
  const findings: MergeFinding[] = incoming.flatMap((parsed, entry) =>
    views.some((view) => isOf(view, parsed))
      ? []
      : { entry, module: nameOf(parsed.json), rule: "unknown-module", path: "", message: "this build has no such module" },
  );
  const hasStrangers = findings.length > 0;
  let [entries, isChanged] = [settled(stored), false];
  for (const view of views) {
    const [was, came] = [sentList, incoming].map((list) => list.filter((parsed) => isOf(view, parsed))) as [Parsed[], Parsed[]];
    const last = came[came.length - 1];
    const report = (finding: Finding): number => findings.push({ entry: last && incoming.indexOf(last), module: view.way.name, ...finding });
    try {
      // The stranger may be this module, damaged.
      if (was.length > 0 && !last && hasStrangers) {
        throw new Refusal("invalid", "it is not removed, since the list has an entry that is no module of this build");
      }
      const now = dataOf(view, came);
      const { values, isExact } = edit(entries, view, sentData(view, was), now);
      if (values) [entries, isChanged] = [withValues(entries, view, values), true];
      if (!isExact) report({ rule: "inexact", path: "", message: "the newest version cannot hold all of this, so the client will be sent other values" });
    } catch (error) {
      const finding = findingOf(error);
      report({ ...finding, rule: RULES.includes(finding.rule) ? finding.rule : "invalid" });
    }
  }
  if (entries.length > MAX_ENTRIES) orThrow(() => parseList(print(entries.map(() => null))));
  return { entries, isChanged, findings };
}

/** The data of the one entry of a view's name, if there is one. */
function dataOf(view: View, [parsed, repeat]: readonly Parsed[]): JsonObject | undefined {
  if (!parsed) return undefined;
  if (repeat) throw new Refusal("duplicate", "an earlier entry has that name");
  if (parsed.problem) throw parsed.problem;
  const entry = respelledEntry(parsed.json) as JsonObject;
  for (const key of [...entry.keys()].filter((own) => !ENTRY_KEYS.includes(own))) {
    under(key, () => {
      throw unknownKey(key, ENTRY_KEYS);
    });
  }
  const data = entry.get("Data");
  if (!isObject(data)) throw new Refusal("value", "must be an object", ["Data"]);
  const version = takeVersion(data);
  if (version === view.way.version) return view.read(data);
  throw new Refusal("version", `it claims version ${String(version)}, and this build has version ${String(view.way.version)}`);
}

function sentData(view: View, entries: readonly Parsed[]): JsonObject | undefined {
  try {
    return dataOf(view, entries);
  } catch (error) {
    throw error instanceof Refusal ? new Refusal("sent", `this build was not sent that entry: ${error.message}`, error.path) : error;
  }
}

/** The new values of the view's members unless they stay, and whether the build is sent what it saved. */
function edit(entries: readonly ModuleEntry[], view: View, sent: JsonObject | undefined, came: JsonObject | undefined): { values?: Values; isExact: boolean } {
  const { layout } = view.codec;
  const edits = new Edits(layout, "changed");
  if (edits.isSame(layout.root, sent, came)) return { isExact: true };
  const { values: stored, shown, hidden } = view.look(entries);
  if (hidden !== undefined) throw new Refusal("hidden", `${OVERWRITES}: ${hidden}`);

  // First the edits go onto what the build would be sent now, and then from there up to the stored values.
  const wanted = edits.apply(layout.root, sent, came, shown) as JsonObject | undefined;
  if (edits.isSame(layout.root, shown, wanted)) return { isExact: true };
  const [before, after] = [view.upgrade(shown), view.upgrade(wanted && view.read(wanted))];
  const values = view.members.map((member, index) => {
    const codec = newestCodec(member);
    const data = new Edits(codec.layout, "hidden").apply(codec.layout.root, before[index], after[index], stored[index]);
    if (!data && entries.some((entry) => withholds(entry, member.name))) {
      throw new Refusal("hidden", `${OVERWRITES}: a second entry would take its place`);
    }
    return isObject(data) ? codec.complete(codec.load(data).value) : undefined;
  });
  const isExact = edits.isSame(layout.root, view.show(values).shown, wanted);
  return values.every((data, index) => isIdentical(data, stored[index])) ? { isExact } : { values, isExact };
}

function withValues(stored: readonly ModuleEntry[], view: View, values: Values): ModuleEntry[] {
  const entries = [...stored];
  for (const [index, member] of view.members.entries()) {
    const [place, data] = [entries.findIndex((entry) => moduleOf(entry)?.StructName === member.name), values[index]];
    const others = loadedOf(entries[place] ?? {})?.others ?? [];
    const replacement = data ? [given(member, newestCodec(member).load(data), others).entry] : [];
    entries.splice(place < 0 ? entries.length : place, 1, ...replacement);
  }
  return entries;
}
