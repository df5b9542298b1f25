// One module as one build of a client sees it. A view may lose values, since the stored entry stays as it is.

import { Codec } from "./codec.js";
import { clients, contract, views } from "./contract.js";
import { findingOf, quote } from "./finding.js";
import { isObject, type Json, type JsonObject, print } from "./json.js";
import { run } from "./migrate.js";
import { narrow, roundAsUnreal } from "./nearest.js";
import { parse } from "./parse.js";
import { checked, type ModuleEntry, readModules, upgrade, withholds } from "./read.js";
import type { History, Known } from "./shape.js";
import { equalIgnoringCase } from "./spelling.js";
import { writeModules } from "./write.js";

/** The data of each of a view's members at its newest version, in canonical spelling and with every key. */
export type Values = (JsonObject | undefined)[];

/** What a build sees of one module. With neither `shown` nor `hidden`, the item does not have it. */
export interface Sight {
  readonly values: Values;
  readonly shown?: JsonObject;
  /** Why the build is not sent it. */
  readonly hidden?: string;
}

/** The name of each client build that the contract supports. */
export const clientNames: readonly string[] = [...clients.keys()];

/**
 * What one build of a client can read of a list, at its versions and under its names. Send it, and do not store it.
 *
 * @throws If the contract has no such client, and as {@link writeModules} does.
 */
export function serveModules(entries: Iterable<ModuleEntry>, client: string): string {
  const [own, stored] = [viewsOf(client), settled(entries)];
  const served = stored.flatMap((entry) => {
    const view = own.find(({ members }) => members[0]?.name === moduleOf(entry)?.StructName);
    const shown = view?.look(stored).shown;
    return view && shown ? [new Map<string, Json>([["StructName", view.way.name], ["Data", view.codec.stamped(shown)]])] : [];
  });
  return print(served);
}

/** The entries as they would be read back, so that each module is valid and has its unknown keys. */
export function settled(entries: Iterable<ModuleEntry>): ModuleEntry[] {
  const all = checked(entries);
  const written = readModules(writeModules(all.filter(({ status }) => status === "read"), () => undefined), { open: true });
  return all.flatMap((entry) => {
    const name = moduleOf(entry)?.StructName;
    return name === undefined ? entry : written.filter((other) => moduleOf(other)?.StructName === name);
  });
}

export function moduleOf(entry: ModuleEntry): { readonly StructName: string; readonly Data: unknown } | undefined {
  return entry.status === "read" ? entry.module : undefined;
}

const made = new Map<Known, View>();

export function viewsOf(client: string): View[] {
  const indexes = clients.get(clientNames.find((name) => equalIgnoringCase(name, client)) ?? client);
  if (!indexes) throw new RangeError(`the contract has no client ${quote(client)}`);
  return indexes.flatMap((index) => views[index] ?? []).map((known) => {
    const view = made.get(known) ?? new View(known);
    made.set(known, view);
    return view;
  });
}

export function newestCodec(history: History): Codec {
  return Codec.of(history, history.newest);
}

export class View {
  readonly way: Known["way"];
  /** The module, and then each that has been split off it since the build was made. */
  readonly members: readonly History[];
  private readonly known: Known;

  constructor(known: Known) {
    this.known = known;
    this.way = known.way;
    this.members = [known.module, ...known.way.joins.map(({ module }) => module)].flatMap((name) => contract.get(name) ?? []);
  }

  get codec(): Codec {
    return Codec.of(this.members[0] as History, this.way.version, this.known.version);
  }

  look(stored: readonly ModuleEntry[]): Sight {
    const values = this.members.map((member) => {
      const module = stored.map(moduleOf).find((own) => own?.StructName === member.name);
      return module && newestCodec(member).complete(module.Data);
    });
    const unread = this.members.find(({ name }, index) => !values[index] && stored.some((entry) => withholds(entry, name)));
    if (unread) return { values, hidden: `the stored ${unread.name} cannot be read` };
    return values.some(Boolean) ? { values, ...this.show(values) } : { values };
  }

  /** What the build is sent for these values, or why it is sent nothing. */
  show(values: Values): Omit<Sight, "values"> {
    const [whole, ...parts] = this.members.map((member, index) => {
      const { layout } = newestCodec(member);
      return values[index] && (narrow(layout, layout.root, values[index]) as JsonObject);
    });
    if (this.way.obstacle !== null || !whole) return { hidden: this.way.obstacle ?? "only a part of it is there" };
    for (const [index, { module, keys }] of this.way.joins.entries()) {
      const parent = keys.slice(0, -1).reduce<Json | undefined>((json, key) => (isObject(json) ? json.get(key) : undefined), whole);
      const part = parts[index];
      if (part && !isObject(parent)) return { hidden: `it has no entry to take ${module}` };
      if (part && isObject(parent)) parent.set(keys[keys.length - 1] ?? "", part);
    }
    try {
      run(this.way.down, whole, this.known.module);
      const { layout } = this.codec;
      const shown = this.read(narrow(layout, layout.root, whole) as JsonObject);
      if (!this.way.rounds) return { shown };
      // Rounding can take an integer past its bound.
      return { shown: this.read(narrow(layout, layout.root, roundAsUnreal(layout, layout.root, shown)) as JsonObject) };
    } catch (error) {
      const { path, message } = findingOf(error);
      return { hidden: `${path && `${path}: `}${message}` };
    }
  }

  /** Data of the build's own, in canonical spelling and with every key. It refuses a key that the build does not have. */
  read(data: JsonObject): JsonObject {
    return this.codec.complete(this.codec.load(data, false).value);
  }

  /** The members' values for data that {@link read} has given. */
  upgrade(data: JsonObject | undefined): Values {
    const given = data ? upgrade(this.members[0] as History, this.way.version, parse(print(data)) as JsonObject, []) : [];
    return this.members.map((member) => {
      const decoded = given.find(({ name }) => name === member.name)?.decoded;
      return decoded && newestCodec(member).complete(decoded.value);
    });
  }
}
