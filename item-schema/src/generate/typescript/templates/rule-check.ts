// Evaluates a rule's check. `undefined` is an error.

import { rules } from "./contract.js";
import { matches } from "./pattern.js";
import { compare, type Value } from "./rule-value.js";
import type { Expression, Operator } from "./shape.js";

type Result = Value | undefined;

export interface Scope {
  readonly modules: readonly Result[];
  readonly variables: readonly Value[];
  /** The product of the lengths of the enclosing loops. */
  readonly rounds: number;
}

export function evaluate(expression: Expression, scope: Scope): Result {
  switch (expression[0]) {
    case "Constant":
      return expression[1];
    case "Integer":
      return BigInt(expression[1]);
    case "Module":
      return scope.modules[expression[1]];
    case "Variable":
      return scope.variables[expression[1]];
    default: {
      const [operator, ...operands] = expression;
      return call(operator, operands, scope);
    }
  }
}

function call(operator: Operator, operands: readonly Expression[], scope: Scope): Result {
  const operand = (index: number, within = scope): Result => operands[index] && evaluate(operands[index], within);
  if (operator === "And" || operator === "Or") return decide(operator === "Or", [0, 1], operand);
  if (operator === "If") {
    const truth = operand(0);
    return typeof truth === "boolean" ? operand(truth ? 1 : 2) : undefined;
  }
  if (operator === "All" || operator === "Exists" || operator === "ExistsOne" || operator === "Filter") {
    const list = operand(0);
    if (!Array.isArray(list) || !allows(scope, list.length)) return undefined;
    const rounds = scope.rounds * list.length;
    const test = (element: Value): Result => operand(1, { ...scope, variables: [...scope.variables, element], rounds });
    if (operator === "All" || operator === "Exists") return decide(operator === "Exists", list, test);
    const truths = list.map(test);
    if (truths.some((truth) => typeof truth !== "boolean")) return undefined;
    const passed = list.filter((_, index) => truths[index]);
    return operator === "Filter" ? passed : passed.length === 1;
  }
  const values = operands.map((_, index) => operand(index));
  if (!values.every((value): value is Value => value !== undefined)) return undefined;
  return operator === "List" ? values : apply(operator, values[0] ?? null, values[1] ?? null, scope);
}

/**
 * Combines tests as `&&` or `||` does: `decisive` if any test gives that, else an error if any test fails, else the
 * opposite.
 */
function decide<T>(decisive: boolean, all: readonly T[], test: (one: T) => Result): Result {
  let result: Result = !decisive;
  for (const one of all) {
    const truth = test(one);
    if (truth === decisive) return decisive;
    if (truth !== !decisive) result = undefined;
  }
  return result;
}

function apply(operator: Operator, left: Value, right: Value, scope: Scope): Result {
  if (operator === "Equal") return compare(left, right) === 0;
  if (left === null) return undefined;
  if (operator === "Less") return right === null ? undefined : compare(left, right) < 0;
  if (typeof left === "boolean") return !left;
  if (typeof left === "bigint") return operator === "Digits" ? String(left) : compute(operator, left, right);
  if (typeof left === "string") return applyToText(operator, left, right, scope);
  if (Array.isArray(left)) {
    if (operator === "Size") return BigInt(left.length);
    if (operator === "Sort") return [...left].sort(compare);
    if (operator === "Element") return right === null ? undefined : left[Number(right)];
    return allows(scope, left.length) ? left.some((element) => compare(element, right) === 0) : undefined;
  }
  if (operator === "Size") return BigInt(left.size);
  if (operator === "Keys" || operator === "IntegerKeys") {
    if (!allows(scope, left.size)) return undefined;
    return Array.from(left.keys(), (key) => (operator === "Keys" ? key : BigInt(key))).sort(compare);
  }
  if (typeof right !== "string") return undefined;
  if (operator === "HasKey") return left.has(right);
  return operator === "Member" ? (left.get(right) ?? null) : left.get(right);
}

function applyToText(operator: Operator, text: string, part: Value, scope: Scope): Result {
  if (operator === "Length") return mayScan(scope, text) ? BigInt(countCharacters(text)) : undefined;
  if (typeof part !== "string") return undefined;
  // A variant without data has no keys.
  if (operator === "Member") return null;
  if (operator === "StartsWith") return text.startsWith(part);
  if (operator === "EndsWith") return text.endsWith(part);
  if (operator === "IsUnder") return text === part || text.startsWith(`${part}.`);
  if (!mayScan(scope, text)) return undefined;
  return operator === "Contains" ? text.includes(part) : matches(part, text);
}

function compute(operator: Operator, a: bigint, b: Value): Result {
  const checked = (value: bigint): bigint | undefined => (BigInt.asIntN(64, value) === value ? value : undefined);
  if (typeof b !== "bigint" || checked(a) === undefined || checked(b) === undefined) return undefined;
  if (operator === "Add") return checked(a + b);
  if (operator === "Subtract") return checked(a - b);
  if (operator === "Multiply") return checked(a * b);
  if (b === 0n || checked(a / b) === undefined) return undefined;
  return operator === "Divide" ? a / b : a % b;
}

function allows({ rounds }: Scope, length: number): boolean {
  return rounds * length <= rules.maxRounds;
}

/** Whether the text is within the limit on characters. A character takes one or two UTF-16 units. */
function mayScan({ rounds }: Scope, text: string): boolean {
  const room = rules.maxCharacters / rounds;
  return text.length <= room || (text.length <= 2 * room && countCharacters(text) <= room);
}

function countCharacters(text: string): number {
  return text.replace(/[\uDC00-\uDFFF]/g, "").length;
}
