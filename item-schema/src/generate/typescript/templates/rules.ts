import { Codec } from "./codec.js";
import { contract, rules } from "./contract.js";
import { ModuleError } from "./finding.js";
import { getModule, type ModuleEntry } from "./read.js";
import { evaluate } from "./rule-check.js";
import { ruleValue, type Value } from "./rule-value.js";

/**
 * The rules of `rules.toml` that an item breaks, in the order of that file. They change no entry's `status`.
 *
 * @param before The list as it was stored. Without it, no rule on `oldSelf` or `oldItem` runs.
 */
export function findViolations(
  entries: readonly ModuleEntry[],
  before?: readonly ModuleEntry[],
): { readonly rule: string; readonly message: string }[] {
  const modules = rules.modules.map(({ name, isOld }) => moduleOf(isOld ? (before ?? []) : entries, name));
  return rules.all
    .filter(({ isAboutChange, needs }) => (before !== undefined || !isAboutChange) && needs.every((index) => modules[index] !== null))
    .filter(({ names, check }) => names.some((index) => modules[index] === undefined) || evaluate(check, { modules, variables: [], rounds: 1 }) !== true)
    .map(({ name, message }) => ({ rule: name, message }));
}

/** `null` if the item lacks it, and `undefined` if its entry was not read. */
function moduleOf(entries: readonly ModuleEntry[], name: string): Value | undefined {
  const history = contract.get(name);
  if (!history) throw new Error("contract.ts is damaged: generate it again");
  const { layout } = Codec.of(history, history.newest);
  try {
    return ruleValue(layout, layout.root, (getModule as (all: typeof entries, name: string) => unknown)(entries, name));
  } catch (error) {
    if (error instanceof ModuleError) return undefined;
    throw error;
  }
}
