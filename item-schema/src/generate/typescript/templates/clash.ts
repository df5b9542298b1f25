// Settles entries that give the same module. An old build can write a module under its old name, or unsplit, beside the
// newer entry that it holds. If the values are equal, the entries collapse into one. Otherwise the entry under the new
// name is read, and the other is kept unread.

import { related } from "./contract.js";
import { newestName } from "./lineage.js";
import { fold } from "./spelling.js";

/** One of the modules that an entry gives. */
export interface Member {
  /** Its newest name. */
  readonly name: string;
  /** Texts for comparison: two values are equal exactly when they share at least one. */
  identities(): readonly string[];
}

export interface Reading<Given extends Member> {
  /** The entry's name as it was written, or `undefined` if an earlier entry has the same name. */
  readonly name: string | undefined;
  /** Its own module and then its parts, or none if it is not read. */
  members: Given[];
  /** The module that another entry gives with a different value. */
  clash?: string;
}

/** Takes out each member that only repeats another, and marks the entries that clash. */
export function settle<Given extends Member>(readings: readonly Reading<Given>[]): void {
  const taken = new Map<string, Member | undefined>();
  for (const [name, newest] of readings.length > 1 ? related : []) {
    const reading = readings.find((own) => own.name !== undefined && fold(own.name) === fold(name));
    if (!reading) continue;
    const isRepeat = taken.has(newest);
    const key = (member: Member): string => newestName(member.name) ?? member.name;
    // An entry collapses as a whole or not at all.
    const different = reading.members.find((own) => (taken.has(key(own)) ? !isSame(own, taken.get(key(own))) : isRepeat));
    if (different ?? (isRepeat && reading.members.length === 0)) {
      reading.clash = isRepeat ? newest : (different?.name ?? newest);
    } else {
      reading.members = reading.members.filter((own) => !taken.has(key(own)));
      for (const member of reading.members) taken.set(key(member), member);
    }
    if (!taken.has(newest)) taken.set(newest, undefined);
  }
}

function isSame(a: Member, b: Member | undefined): boolean {
  const others = b?.identities() ?? [];
  return a.identities().some((identity) => others.includes(identity));
}
