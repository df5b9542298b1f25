import { Decoder } from "./decode.js";
import { encode } from "./encode.js";
import { Refusal } from "./finding.js";
import { depthOf, type JsonObject } from "./json.js";
import { nameAt } from "./lineage.js";
import { JsonNumber } from "./number.js";
import { MAX_DEPTH, tooDeep } from "./parse.js";
import { Schema } from "./schema.js";
import { type History, Layout, type Version } from "./shape.js";
import { normalize, spellingsOf } from "./spelling.js";
import { asWritten } from "./tree.js";

export const VERSION_KEY = "schemaVersion";

export interface Decoded {
  readonly value: unknown;
  /** How many keys it has that the contract does not know. */
  readonly unknownKeys: number;
  readonly hasRespelled: boolean;
}

const codecs = new Map<Version, Codec>();

/** Reads and writes the `Data` of one module at one version. */
export class Codec {
  private readonly stamp: JsonNumber;
  private readonly schema: Schema;
  readonly layout: Layout;

  private constructor(number: number, version: Version) {
    this.stamp = new JsonNumber(String(number));
    this.schema = new Schema(version);
    this.layout = new Layout(version);
  }

  /** The codec of a version. It is compiled on first use, since a service seldom meets every module. */
  static of(history: History, number: number, version = history.versions[number]): Codec {
    if (!version) throw unknownVersion(history, history.name);
    const codec = codecs.get(version) ?? new Codec(number, version);
    codecs.set(version, codec);
    return codec;
  }

  /** Validates and decodes `data`, which is without its version. */
  read(data: JsonObject, open: boolean): Decoded {
    this.schema.check(this.stamped(data));
    const decoder = new Decoder(this.layout, open);
    const value = decoder.decode(this.layout.root, data);
    return { value, unknownKeys: decoder.unknownKeys, hasRespelled: decoder.hasRespelled };
  }

  /** Reads as the game does after migrating: in any spelling, and keeping unknown keys. */
  load(data: JsonObject, open = true): Decoded {
    // A step can move a value deeper, and what is read must be possible to write.
    if (depthOf(data) > MAX_DEPTH - 2) throw tooDeep();
    refuseVersionKey(data);
    return this.read(this.normalized(data), open);
  }

  /** A copy in canonical spelling. */
  normalized(data: JsonObject): JsonObject {
    return normalize(this.layout, this.layout.root, data) as JsonObject;
  }

  /** Encodes a value, and refuses whatever `read` would. */
  write(value: unknown): JsonObject {
    const data = encode(this.layout, this.layout.root, value, 0) as JsonObject;
    refuseVersionKey(data);
    const decoded = this.read(data, true);
    return decoded.hasRespelled ? this.write(decoded.value) : this.stamped(data);
  }

  /** The data of a value that was read: in canonical spelling, with every key, and without its version. */
  complete(value: unknown): JsonObject {
    return asWritten(this.layout, this.layout.root, encode(this.layout, this.layout.root, value, 0), false) as JsonObject;
  }

  /** A text that is equal for two values exactly when the game loads them as equal. It ignores unknown keys. */
  identity(value: unknown): string {
    return new Decoder(this.layout, true).identity(this.layout.root, value);
  }

  stamped(data: JsonObject): JsonObject {
    return new Map([[VERSION_KEY, this.stamp], ...data]);
  }
}

export function refuseVersionKey(data: JsonObject): void {
  const [key] = spellingsOf(data, VERSION_KEY);
  if (key !== undefined) throw new Refusal("spelling", "is taken by the entry's version", [key]);
}

export function unknownVersion(history: History, name: string): Refusal {
  const known = Object.keys(history.versions).filter((version) => nameAt(history, Number(version)) === name).join(" or ");
  return new Refusal("version", `the contract has only version ${known}`, [VERSION_KEY]);
}
