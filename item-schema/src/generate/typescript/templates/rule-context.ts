// The values that a caller gives for an occasion. Their type is checked again here, for callers in JavaScript.

import { type Occasion, occasions } from "./occasions.js";
import { ruleValue, type Value } from "./rule-value.js";
import { Layout, type Shape } from "./shape.js";

export interface Context {
  readonly on: string;
  readonly values: Value;
}

/** @throws TypeError If the rules have no such occasion, or a value is missing, unknown or not valid for its type. */
export function contextOf(occasion: Occasion): Context {
  const given = new Map<string, unknown>(Object.entries(occasion));
  const on = String(given.get("on"));
  const declared = occasions.get(on);
  if (!declared) throw new TypeError(`rules.toml has no occasion ${JSON.stringify(on)}`);
  const layout = new Layout({ schema: "{}", shapes: declared.shapes });
  const [root, patterns] = [layout.resolve(layout.root, occasion), new Map(declared.patterns)];
  const fields = root.kind === "struct" ? root.fields : [];
  const unknown = [...given.keys()].find((name) => name !== "on" && name !== "now" && fields.every(({ key }) => key !== name));
  if (unknown !== undefined) throw new TypeError(`${on} has no value ${JSON.stringify(unknown)}`);
  for (const { key, shape } of fields) {
    if (!isValid(shape, patterns.get(key), given.get(key))) {
      throw new TypeError(`${key} is ${given.get(key) === undefined ? "missing" : "not valid for its type"}, on ${on}`);
    }
  }
  return { on, values: ruleValue(layout, root, occasion) };
}

function isValid(shape: Shape, pattern: string | undefined, value: unknown): boolean {
  switch (shape.kind) {
    case "list":
      return Array.isArray(value) && Array.from(value).every((element) => isValid(shape.of, pattern, element));
    case "boolean":
      return typeof value === "boolean";
    case "bigint":
      return typeof value === "bigint" ? BigInt.asIntN(64, value) === value : Number.isSafeInteger(value);
    case "double":
      return Number.isFinite(value);
    case "instant":
      return value instanceof Date && value.getUTCFullYear() >= 1 && value.getUTCFullYear() <= 9999;
    default:
      return typeof value === "string" && !value.includes("\0") && new RegExp(pattern ?? "").test(value);
  }
}
