// Reads what `items gen catalog` writes.

import { Codec } from "./codec.js";
import { orThrow, Refusal, under } from "./finding.js";
import { type FragmentData, fragments } from "./fragments.js";
import { isObject, type Json, type JsonObject, print } from "./json.js";
import { parse } from "./parse.js";
import { fold } from "./spelling.js";

/** One kind of item, with all that it inherits. */
export interface ItemDefinition {
  readonly id: string;
  /** The other ids that stored items can have for it. */
  readonly aliases: readonly string[];
  /** Whether the game only reads it, and makes no item of it. */
  readonly isData: boolean;
  readonly fragments: Readonly<Partial<FragmentData>>;
  /** A text such as `Display.name` in `pt-BR`, or else in `pt`, or else as its source has it. */
  text(path: string, language: string): string | undefined;
}

/** The definitions of items. */
export interface ItemCatalog {
  /** All of them, sorted by id. */
  readonly definitions: readonly ItemDefinition[];
  /** The one with that id or alias. */
  get(id: string): ItemDefinition | undefined;
}

/**
 * Reads the text of `catalog.json`. It passes over fragments that this code does not know.
 *
 * @throws ModuleError if it is no catalog, or has a fragment at another version than this code.
 */
export function readCatalog(text: string): ItemCatalog {
  return orThrow(() => {
    const root = object(parse(text.replace(/^\uFEFF/, "")));
    const versions = object(root.get("versions"));
    if (print(root.get("format") ?? null) !== "1") throw new Refusal("version", "it has a newer format; generate this code again");
    const codecs = new Map<string, Codec>();
    for (const [name, found] of versions) {
      const [newest, version] = fragments.get(name) ?? [];
      if (newest === undefined) continue;
      if (print(found) !== String(newest)) {
        const advice = "generate both from the same schemas";
        throw new Refusal("version", `the catalog has version ${print(found)}, and this code ${String(newest)}; ${advice}`, [name]);
      }
      codecs.set(name, Codec.of({ name, newest, versions: {}, migrations: {} }, newest, version));
    }
    const definitions = Array.from(object(root.get("definitions")), ([id, json]) => under(id, () => definition(id, object(json), codecs)));
    const byId = new Map(definitions.flatMap((own) => [own.id, ...own.aliases].map((id) => [id, own] as const)));
    return { definitions, get: (id: string) => byId.get(id) };
  }, "catalog");
}

function object(json: Json | undefined): JsonObject {
  if (!isObject(json)) throw new Refusal("value", "this is not what `items gen catalog` writes");
  return json;
}

function definition(id: string, json: JsonObject, codecs: ReadonlyMap<string, Codec>): ItemDefinition {
  const own = Array.from(object(json.get("fragments"))).flatMap(([name, data]) => {
    const codec = codecs.get(name);
    return codec ? [[name, under(name, () => codec.read(object(data), true).value)] as const] : [];
  });
  const texts = new Map(
    Array.from(object(json.get("text")), ([path, text]) => {
      const source = object(text).get("source") ?? null;
      return [path, new Map([...object(object(text).get("translations")), ["", source]])];
    }),
  );
  const aliases = json.get("aliases");
  return {
    id,
    aliases: Array.isArray(aliases) ? aliases.filter((alias): alias is string => typeof alias === "string") : [],
    isData: json.get("data") === true,
    fragments: Object.fromEntries(own),
    text(path, language) {
      const all = texts.get(path);
      let key = fold(language).replace(/_/g, "-");
      while (key !== "" && !all?.has(key)) key = key.slice(0, Math.max(key.lastIndexOf("-"), 0));
      const text = all?.get(key);
      return typeof text === "string" ? text : undefined;
    },
  };
}
