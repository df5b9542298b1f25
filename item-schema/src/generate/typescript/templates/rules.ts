import { Codec } from "./codec.js";
import { contract, rules } from "./contract.js";
import { ModuleError } from "./finding.js";
import type { Occasion } from "./occasions.js";
import { checked, getModule, type ModuleEntry } from "./read.js";
import { evaluate } from "./rule-check.js";
import { contextOf } from "./rule-context.js";
import { ruleValue, type Value } from "./rule-value.js";
import { writeModules } from "./write.js";

/** What the schemas and the rules of `rules.toml` say of one item. */
export interface Verdict {
  /** Whether no entry is invalid, and no rule is broken. */
  readonly isValid: boolean;
  /** The rules that the item breaks, in the order of `rules.toml`. */
  readonly violations: readonly Violation[];
}

export interface Violation {
  readonly rule: string;
  readonly message: string;
  /** Why the rule could not be evaluated. It is absent if the check simply gave false. */
  readonly cause?: string;
}

/**
 * The verdict on an item whose past is not known. Each rule on `oldItem` or `oldSelf` that could apply counts as
 * broken.
 *
 * @param occasion With it, the rules that are `on` it run too. A value that is missing or invalid throws a `TypeError`.
 */
export function validate(entries: readonly ModuleEntry[], occasion?: Occasion): Verdict {
  return judge(checked(entries), "unknown", occasion);
}

/**
 * The verdict on an item that has changed.
 *
 * @param before The list as it was stored, read with `open` and `lenient`.
 * @param occasion As for {@link validate}.
 */
export function validateChange(before: readonly ModuleEntry[], after: readonly ModuleEntry[], occasion?: Occasion): Verdict {
  return judge(checked(after), checked(before), occasion);
}

/**
 * The verdict on an item that has never been stored. The rules on `oldItem` and `oldSelf` are left out.
 *
 * @param occasion As for {@link validate}.
 */
export function validateNew(entries: readonly ModuleEntry[], occasion?: Occasion): Verdict {
  return judge(checked(entries), "none", occasion);
}

function judge(entries: readonly ModuleEntry[], past: readonly ModuleEntry[] | "unknown" | "none", occasion?: Occasion): Verdict {
  const context = occasion === undefined ? undefined : contextOf(occasion);
  const modules = rules.modules.map(({ name, isOld }) => {
    const list = isOld ? past : entries;
    return typeof list === "string" ? undefined : moduleOf(list, name);
  });
  const violations = rules.all.flatMap(({ name, message, on, isAboutChange, needs, names, check }): Violation[] => {
    if (on !== null && on !== context?.on) return [];
    if ((isAboutChange && past === "none") || needs.some((index) => modules[index] === null)) return [];
    const broken = (cause: string): Violation[] => [{ rule: name, message, cause }];
    if (isAboutChange && past === "unknown") return broken("it needs the old item: call validateChange, or validateNew for a new item");
    const unread = rules.modules[names.find((index) => modules[index] === undefined) ?? -1];
    if (unread) return broken(`the ${unread.isOld ? "old " : ""}${unread.name} was not read`);
    const result = evaluate(check, { modules, variables: on !== null && context ? [context.values] : [], rounds: 1 });
    return result === true ? [] : result === false ? [{ rule: name, message }] : broken("its check ends in an error");
  });
  return { isValid: violations.length === 0 && entries.every(({ status }) => status !== "invalid") && canBeWritten(entries), violations };
}

/** A module may have been edited since it was read. */
function canBeWritten(entries: readonly ModuleEntry[]): boolean {
  try {
    writeModules(entries.filter(({ status }) => status === "read"), () => undefined);
    return true;
  } catch (error) {
    if (error instanceof ModuleError) return false;
    throw error;
  }
}

/** A module as rules see it: `null` if the item lacks it, and `undefined` if its entry was not read. */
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
