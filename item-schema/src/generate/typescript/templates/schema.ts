// Validates data against a version's JSON Schema.

import { Ajv, type DefinedError, type SchemaObject, type ValidateFunction } from "ajv";

import { Refusal, type Segment } from "./finding.js";
import { canonical, isObject, type Json, print } from "./json.js";
import { parse } from "./parse.js";
import { matches } from "./pattern.js";
import type { Version } from "./shape.js";

/** A pattern that cannot run fails when it is used, so that only the entries which reach it are refused. */
function regExp(pattern: string): { test: (text: string) => boolean; toString: () => string } {
  return { test: (text) => matches(pattern, text), toString: () => pattern };
}
regExp.code = "regExp";

const ajv = new Ajv({
  code: { regExp },
  // Otherwise every object would seem to have a key `constructor`.
  ownProperties: true,
  // The generator has checked the schemas.
  meta: false,
  validateSchema: false,
  strict: false,
  validateFormats: false,
  // Gives an error the schema that it comes from.
  verbose: true,
});

// Replaces Ajv's `uniqueItems`, which compares every pair of objects and is too slow for untrusted input.
ajv.removeKeyword("uniqueItems").addKeyword({
  keyword: "uniqueItems",
  type: "array",
  errors: false,
  error: { message: "must have no repeats" },
  validate: (unique: boolean, list: unknown[]): boolean =>
    !unique ||
    new Set(list.map((element) => canonical(parse(JSON.stringify(element))))).size === list.length,
});

export class Schema {
  private readonly validate: ValidateFunction;

  constructor(version: Version) {
    this.validate = ajv.compile(JSON.parse(version.schema) as SchemaObject);
  }

  /** Refuses `data` at its first mistake. */
  check(data: Json): void {
    let isValid: boolean;
    try {
      isValid = this.validate(JSON.parse(print(data)));
    } catch (error) {
      // Ajv calls the `valueOf` of an object that it compares with a constant, and a pattern can
      // be invalid or run out of time. None of that must spoil the other entries.
      if (!(error instanceof TypeError || error instanceof RangeError || error instanceof SyntaxError)) throw error;
      throw new Refusal("value", `cannot be validated: ${error.message}`);
    }
    if (isValid) return;
    const [error] = this.validate.errors as [DefinedError];
    const path = follow(data, error.instancePath);
    if (error.propertyName !== undefined) path.push(error.propertyName);
    throw refusalOf(error, path);
  }
}

function refusalOf(error: DefinedError, path: readonly Segment[]): Refusal {
  const expected: unknown = error.parentSchema?.["description"];
  if (typeof expected === "string") return new Refusal("value", `must be ${expected}`, path);
  switch (error.keyword) {
    case "required":
      return new Refusal("missing-key", "is missing", [...path, error.params.missingProperty]);
    case "additionalProperties":
      return new Refusal("value", "is not allowed", [...path, error.params.additionalProperty]);
    case "enum": {
      const allowed = error.params.allowedValues.map((value) => JSON.stringify(value));
      return new Refusal("value", `must be one of ${allowed.join(", ")}`, path);
    }
    default:
      return new Refusal("value", error.message ?? "is not allowed", path);
  }
}

/** A JSON Pointer as a path. Only the data can tell an index from a key. */
function follow(data: Json, pointer: string): Segment[] {
  let json: Json | undefined = data;
  const path: Segment[] = [];
  for (const token of pointer.split("/").slice(1)) {
    const key = token.replace(/~1/g, "/").replace(/~0/g, "~");
    path.push(Array.isArray(json) ? Number(key) : key);
    json = Array.isArray(json) ? json[Number(key)] : isObject(json) ? json.get(key) : undefined;
  }
  return path;
}
