// A JSON parser. `JSON.parse` rounds long numbers, and does not give the text of an entry.

import { Refusal, type Segment } from "./finding.js";
import type { Json, JsonObject } from "./json.js";
import { JsonNumber } from "./number.js";

/** The largest size of a list, in bytes of UTF-8. */
const MAX_BYTES = 16 * 1024 * 1024;
export const MAX_ENTRIES = 1024;
/** The deepest nesting of arrays and objects, counting the list. */
export const MAX_DEPTH = 100;

const SCALAR = /null|true|false|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const LONE_SURROGATE = /\p{Surrogate}/u;

export interface Parsed {
  readonly json: Json;
  readonly raw: string;
  /** The refusal for the first string that has half a surrogate pair, which is JSON but not Unicode. */
  readonly problem: Refusal | undefined;
}

/** Parses one value. Of a repeated key, the last wins. */
export function parse(text: string): Json {
  const { json, problem } = parseEntry(text);
  if (problem) throw problem;
  return json;
}

/** Parses one value, and reports half a surrogate pair in `problem` instead of throwing. */
export function parseEntry(text: string): Parsed {
  const parser = new Parser(text);
  const parsed = parser.parsed();
  parser.end();
  return parsed;
}

/** The entries of a list, within the limits. */
export function parseList(input: string | Uint8Array, lenient = false): Parsed[] {
  const text = textOf(input);
  if (text.length > MAX_BYTES || new TextEncoder().encode(text).length > MAX_BYTES) {
    throw tooLarge();
  }
  if (LONE_SURROGATE.test(text)) throw new Refusal("encoding", "must be valid Unicode");

  const parser = new Parser(text);
  if (parser.peek() !== "[") {
    const isNull = parse(text) === null;
    if (isNull && lenient) return [];
    throw isNull
      ? new Refusal("spelling", "no modules must be written as [], and not as null")
      : new Refusal("value", "must be a list");
  }
  const entries: Parsed[] = [];
  parser.children("]", () => {
    if (entries.length === MAX_ENTRIES) {
      throw new Refusal("limit", `must have at most ${String(MAX_ENTRIES)} entries`);
    }
    entries.push(parser.parsed());
  });
  parser.end();
  return entries;
}

export function tooDeep(): Refusal {
  return new Refusal("limit", `a list must nest at most ${String(MAX_DEPTH)} levels deep`);
}

function tooLarge(): Refusal {
  return new Refusal("limit", "must be at most 16 MiB");
}

/** UTF-8, or whatever a byte-order mark says. */
function textOf(input: string | Uint8Array): string {
  if (typeof input === "string") return input.replace(/^\uFEFF/, "");
  if (!ArrayBuffer.isView(input)) {
    throw new TypeError("a list must be given as its text or bytes, and not already parsed");
  }
  // UTF-16 takes at most twice the bytes of UTF-8, and its mark.
  if (input.length > 2 * MAX_BYTES + 2) throw tooLarge();
  const mark = ((input[0] ?? 0) << 8) | (input[1] ?? 0);
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    return decoder.decode(input);
  } catch {
    throw new Refusal("encoding", "must be UTF-8, or UTF-16 with a byte-order mark");
  }
}

class Parser {
  private readonly text: string;
  private readonly path: Segment[] = [];
  private at = 0;
  private depth = 0;
  private problem: Refusal | undefined;

  constructor(text: string) {
    this.text = text;
  }

  parsed(): Parsed {
    this.peek();
    const start = this.at;
    const json = this.value();
    const { problem } = this;
    this.problem = undefined;
    return { json, raw: this.text.slice(start, this.at), problem };
  }

  /** The first character of the next token. */
  peek(): string | undefined {
    let next = this.text[this.at];
    while (next === " " || next === "\n" || next === "\r" || next === "\t") {
      next = this.text[++this.at];
    }
    return next;
  }

  /** Passes from an opening bracket to its closing one, and lets `read` take each child. */
  children(close: string, read: () => void): void {
    if (++this.depth > MAX_DEPTH) throw tooDeep();
    this.at++;
    if (!this.take(close)) {
      do read();
      while (this.take(","));
      if (!this.take(close)) throw this.expected(`"," or "${close}"`);
    }
    this.depth--;
  }

  end(): void {
    if (this.peek() !== undefined) throw this.expected("the end");
  }

  private value(): Json {
    switch (this.peek()) {
      case '"':
        return this.string();
      case "[":
        return this.array();
      case "{":
        return this.object();
      default:
        return this.scalar();
    }
  }

  private array(): Json[] {
    const elements: Json[] = [];
    this.children("]", () => elements.push(this.child(elements.length)));
    return elements;
  }

  private object(): JsonObject {
    const members: JsonObject = new Map();
    this.children("}", () => {
      if (this.peek() !== '"') throw this.expected("a key");
      const key = this.string();
      if (!this.take(":")) throw this.expected('":"');
      members.set(key, this.child(key));
    });
    return members;
  }

  private child(segment: Segment): Json {
    this.path.push(segment);
    const json = this.value();
    this.path.pop();
    return json;
  }

  private string(): string {
    let end = this.at + 1;
    while (end < this.text.length && this.text[end] !== '"') {
      end += this.text[end] === "\\" ? 2 : 1;
    }
    let value: string;
    try {
      value = JSON.parse(this.text.slice(this.at, end + 1)) as string;
    } catch {
      throw this.expected("a well-formed string");
    }
    this.at = end + 1;
    if (LONE_SURROGATE.test(value)) {
      this.problem ??= new Refusal("value", "must not hold half a surrogate pair", this.path);
    }
    return value;
  }

  private scalar(): Json {
    SCALAR.lastIndex = this.at;
    const token = SCALAR.exec(this.text)?.[0];
    if (token === undefined) throw this.expected("a value");
    this.at += token.length;
    if (token === "null") return null;
    return token === "true" || token === "false" ? token === "true" : new JsonNumber(token);
  }

  private take(character: string): boolean {
    const isNext = this.peek() === character;
    if (isNext) this.at++;
    return isNext;
  }

  private expected(what: string): Refusal {
    return new Refusal("syntax", `not JSON: expected ${what} at offset ${String(this.at)}`);
  }
}
