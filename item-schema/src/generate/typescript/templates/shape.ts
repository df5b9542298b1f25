// The form of the data in `contract.ts`.

/** A type, with only the details that validation by its JSON Schema does not cover. */
export type Shape =
  | { kind: "boolean" | "uuid" | "foreign" }
  | { kind: "single" | "double"; min: string; max: string }
  /** `unreal` is the key of its other spellings in `rewrites`. */
  | { kind: "string" | "tag" | "instant" | "duration"; unreal?: string; isTimespan?: true; isInteger?: true }
  /** The numbers of a decimal are in millionths. */
  | { kind: "integer" | "bigint" | "decimal"; min: string; max: string; step?: string; isEnum?: true }
  | { kind: "tuple"; of: Shape[] }
  /** The data of each variant is a struct that has the tag too. */
  | { kind: "union"; tag: string; variants: Variant[] }
  | { kind: "option" | "list" | "set"; of: Shape }
  | { kind: "map"; key: Shape; of: Shape }
  | { kind: "struct"; fields: Field[] }
  | { kind: "enum"; variants: Variant[] }
  | { kind: "named"; index: number };

export interface Field {
  key: string;
  shape: Shape;
  /** What a missing key means, as JSON. */
  default?: string;
  /** Whether the key can be missing, and then stays so. */
  optional?: true;
}

export interface Variant {
  name: string;
  data?: Shape;
  /** An integer that also loads as this variant. */
  number?: string;
}

/** A key in any ASCII case, or the name of a variant, which may also have a prefix. */
export type Key = string | { readonly variant: string };

/** Keys, `null` for every element of a list, and `each` for every value of a map. */
export type PathPattern = readonly (Key | null | { readonly each: "value" })[];

export interface Scaling {
  by: string;
  per: string;
  round: "nearest" | "down" | "up" | null;
}

/** A `unit` is in nanoseconds. */
export type Conversion =
  | { to: "string" | "boolean" | "list" | "number" | "element" | "name" | "tag" | "gameplay_tag" }
  | { to: "integer"; min: string; max: string }
  | { to: "duration" | "timespan" | "instant"; unit: string; round: Scaling["round"] }
  /** With a range, the count of a time must be an integer in it. */
  | { to: "count"; unit: string; round: Scaling["round"]; syntax: readonly string[]; min?: string; max?: string };

/** Which spellings of its old value a `replace` finds. */
export type Matching = "exact" | "tag" | "variant" | "integer" | "f32" | "f64" | "time";

/** A primitive of the plan. It applies to each value that `at` leads to. The values in it are JSON text. */
export type Operation =
  | { op: "move"; at: PathPattern; from: readonly Key[]; to: readonly Key[] | null }
  | { op: "fill"; at: PathPattern; key: Key; value: string }
  | { op: "replace"; at: PathPattern; old: string; matching: Matching; new: string; syntax?: readonly string[] }
  | ({ op: "scale"; at: PathPattern } & Scaling)
  | ({ op: "convert"; at: PathPattern; otherwise: string | null } & Conversion)
  | { op: "call"; at: readonly string[]; name: string };

/** One version of `Data`. Both parts are JSON, so that they cost nothing until they are needed. */
export interface Version {
  /** The JSON Schema. It allows unknown keys and repeats in a set, which decoding by the shapes finds. */
  readonly schema: string;
  /** The shape of `Data`, and then those that a `named` one refers to by index. */
  readonly shapes: string;
}

/** What a migration does to the entry itself. */
export interface Change {
  readonly to: number;
  /** The module's name before the migration. */
  readonly was: string | null;
  /** The modules that it splits off. */
  readonly parts: readonly string[];
}

/** The downgrade to the version that is written. It works on the whole: the data, with its split-off parts inside. */
export interface Downgrade {
  readonly name: string;
  readonly version: number;
  /** The parts, each before those split off it, with the keys of its place in the whole. */
  readonly joins: readonly { readonly module: string; readonly keys: readonly string[] }[];
  /** The names, in lower case, that no other entry may have. */
  readonly rivals: readonly string[];
  /** The reason, if no value at all can go down. */
  readonly obstacle: string | null;
  readonly down: readonly Operation[];
}

export interface History {
  readonly name: string;
  readonly newest: number;
  readonly versions: Readonly<Partial<Record<number, Version>>>;
  /** The migrations, by the version that each leads to. */
  readonly migrations: Readonly<Partial<Record<number, readonly Operation[]>>>;
  readonly changes?: readonly Change[];
  readonly write?: Downgrade;
  /** The names of its hooks, up and down. */
  readonly hooks?: readonly string[];
  /** For a version, the keys that only other versions have. */
  readonly strayKeys?: Readonly<Partial<Record<number, readonly PathPattern[]>>>;
}

/** A module as a client build knows it. */
export interface Known {
  /** Its newest name. */
  readonly module: string;
  /** With `rounds`, the build saves some values as others. */
  readonly way: Downgrade & { readonly rounds: boolean };
  /** What the build knows, if its version has been widened since. */
  readonly version?: Version;
}

/** An operation of a rule's check, with its operands. */
export type Expression =
  | readonly ["Constant", null | boolean | string]
  | readonly ["Integer", string]
  /** An index into the modules that the rules name, or into the enclosing loops. */
  | readonly ["Module" | "Variable", number]
  | readonly [Operator, ...Expression[]];

export type Operator =
  | "Not" | "And" | "Or" | "If" | "Equal" | "Less"
  | "Add" | "Subtract" | "Multiply" | "Divide" | "Remainder"
  | "List" | "Sort" | "Element" | "Member" | "Entry" | "HasKey" | "HasElement" | "Keys" | "IntegerKeys" | "Digits" | "Size"
  | "Length" | "StartsWith" | "EndsWith" | "Contains" | "IsUnder" | "Matches"
  | "All" | "Exists" | "ExistsOne" | "Filter";

export interface Rules {
  readonly maxRounds: number;
  readonly maxCharacters: number;
  readonly modules: readonly { readonly name: string; readonly isOld: boolean }[];
  readonly all: readonly {
    readonly name: string;
    readonly message: string;
    /** The occasion that it is for. The values of that are its check's outermost variable. */
    readonly on: string | null;
    /** Whether it names the item as it was stored. */
    readonly isAboutChange: boolean;
    /** The modules without which it does not run. */
    readonly needs: readonly number[];
    /** Every module that it names. */
    readonly names: readonly number[];
    readonly check: Expression;
  }[];
}

/** The shapes of one version. */
export class Layout {
  readonly root: Shape = { kind: "named", index: 0 };
  private readonly shapes: readonly Shape[];

  constructor(version: Version) {
    this.shapes = JSON.parse(version.shapes) as Shape[];
  }

  /** Follows names, an option whose value is not null, and a union whose value names a variant. */
  resolve(shape: Shape, value: unknown): Shape {
    if (shape.kind === "union") {
      const tag: unknown = value instanceof Map ? value.get(shape.tag) : (value as Record<string, unknown> | null | undefined)?.[shape.tag];
      return shape.variants.find(({ name }) => name === tag)?.data ?? shape;
    }
    if (shape.kind === "option" && value !== null) return this.resolve(shape.of, value);
    if (shape.kind !== "named") return shape;
    const named = this.shapes[shape.index];
    if (!named) throw new Error("contract.ts is damaged: generate it again");
    return this.resolve(named, value);
  }
}
