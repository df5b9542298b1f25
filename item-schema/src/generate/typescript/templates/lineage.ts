// The names that a module has had, and the modules that are split off it.

import { contract, related } from "./contract.js";
import type { Change, History } from "./shape.js";
import { fold } from "./spelling.js";

const newestNames = new Map(related.map(([name, newest]) => [fold(name), newest]));

const spellings = new Map([...contract.keys(), ...related.map(([name]) => name)].map((name) => [fold(name), name]));

/** The contract's spelling of a module's name in any ASCII case, if the contract has that module. */
export function spelledName(name: string): string | undefined {
  return spellings.get(fold(name));
}

/** The newest name for a name in any ASCII case, if a `was` or `split` involves it. */
export function newestName(name: string): string | undefined {
  return newestNames.get(fold(name));
}

/** The module that has or had exactly that name. */
export function historyOf(name: string): History | undefined {
  const history = contract.get(newestName(name) ?? name);
  return history?.name === name || history?.changes?.some(({ was }) => was === name) ? history : undefined;
}

/** The oldest version that has a schema, or that a migration starts from. */
export function firstVersion({ versions, migrations }: History): number {
  return Math.min(...Object.keys(versions).map(Number), ...Object.keys(migrations).map((to) => Number(to) - 1));
}

export function nameAt(history: History, version: number): string {
  return changesAfter(history, version).find(({ was }) => was !== null)?.was ?? history.name;
}

/** The modules that an entry at `version` splits off, each by the name that its `split` step gives. */
export function partsAfter(history: History, version: number): string[] {
  return changesAfter(history, version).flatMap(({ parts }) => parts);
}

/** Whether an entry of the module `name` at `version` can give the one whose newest name is `wanted`. */
export function canGive(name: string, version: number, wanted: string): boolean {
  const newest = newestName(name) ?? name;
  const history = contract.get(newest);
  const parts = history ? partsAfter(history, version) : [];
  return fold(newest) === fold(wanted) || parts.some((part) => canGive(part, 1, wanted));
}

/** The temporary key under which `split` puts the data of a part. */
export function partKey(name: string): string {
  return `$split ${name}`;
}

function changesAfter(history: History, version: number): readonly Change[] {
  return history.changes?.filter(({ to }) => to > version) ?? [];
}
