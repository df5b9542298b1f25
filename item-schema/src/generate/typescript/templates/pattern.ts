// JavaScript's own engine backtracks, so that a short text can block it for hours. RE2 takes linear time.

import { createContext, Script } from "node:vm";

import { RE2JS, RE2JSException } from "re2js";

import { plainPatterns } from "./contract.js";

/** The time limit of a backtracking match, which is the same in C#. */
const TIMEOUT_MILLISECONDS = 1000;

type Test = (text: string) => boolean;

const tests = new Map<string, Test>();

/**
 * Whether the pattern is found in the text. It is compiled when first used.
 *
 * @throws SyntaxError If it is the pattern of a foreign schema, and no engine can run it.
 * @throws RangeError If it is such a pattern, needs backtracking, and takes too long.
 */
export function matches(pattern: string, text: string): boolean {
  const test = tests.get(pattern) ?? compile(pattern);
  tests.set(pattern, test);
  return test(text);
}

function compile(pattern: string): Test {
  const native = nativeOf(pattern);
  if (plainPatterns.includes(pattern)) return (text) => native.test(text);
  try {
    const linear = RE2JS.compile(RE2JS.translateRegExp(native));
    return (text) => linear.test(text);
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    return withTimeout(native);
  }
}

/** JavaScript's Unicode mode refuses needless escapes such as `\-`, which the other runtimes take. */
function nativeOf(pattern: string): RegExp {
  const portable = pattern.replace(/\\([^])/g, (escape, character: string) =>
    /[ -#%-',\-:->@_`~]/.test(character) ? `\\x${character.charCodeAt(0).toString(16)}` : escape,
  );
  try {
    return new RegExp(portable, "u");
  } catch {
    return new RegExp(portable);
  }
}

/** Runs a pattern that RE2 lacks, such as a lookahead. It runs in a script, since only that can be stopped. */
function withTimeout(pattern: RegExp): Test {
  const [script, context] = [new Script("pattern.test(text)"), createContext({ pattern, text: "" })];
  return (text) => {
    context["text"] = text;
    try {
      return script.runInContext(context, { timeout: TIMEOUT_MILLISECONDS }) === true;
    } catch {
      throw new RangeError("a string takes too long to match");
    }
  };
}
