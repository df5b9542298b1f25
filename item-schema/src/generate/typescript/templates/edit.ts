// Adds, replaces and removes the modules of a list as the game does.

import { newestName } from "./lineage.js";
import { getModule, type ModuleEntry } from "./read.js";
import { equalIgnoringCase } from "./spelling.js";
import type { ModuleData, StateModule } from "./types.js";

interface Named {
  readonly StructName: string;
}

/**
 * The entries with this module added. It replaces any module of its name, and keeps that one's unknown keys.
 *
 * @throws {@link ModuleError} If the item has one that was not read, which would be lost.
 */
export function withModule(entries: readonly ModuleEntry[], module: StateModule): ModuleEntry[] {
  const { StructName: name }: Named = module;
  if ((getModule as (all: typeof entries, name: string) => unknown)(entries, name) === undefined) return [...entries, { status: "read", module }];
  return entries.map((entry) => (entry.status === "read" && nameOf(entry) === name ? { ...entry, module } : entry));
}

/**
 * The entries without that module. Its duplicates go too, or one would be read next time. If the module itself was not
 * read, it stays.
 */
export function withoutModule(entries: readonly ModuleEntry[], name: keyof ModuleData): ModuleEntry[] {
  if (!entries.some((entry) => entry.status === "read" && nameOf(entry) === name)) return [...entries];
  return entries.filter((entry) => {
    const own = nameOf(entry);
    return own === undefined || !equalIgnoringCase(newestName(own) ?? own, name);
  });
}

function nameOf(entry: ModuleEntry): string | undefined {
  if (entry.status !== "read") return entry.name;
  const { StructName }: Named = entry.module;
  return StructName;
}
