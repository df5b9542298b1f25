// An old build can write a module under its old name, or unsplit, beside the new entry that it holds.
// Equal values then collapse. Otherwise the entry under the new name is read, and the other stays whole.

import { related } from "./contract.js";
import { newestName } from "./lineage.js";
import { fold } from "./spelling.js";

/** One of the modules that an entry gives. */
export interface Member {
  /** Its newest name. */
  readonly name: string;
  /** Equal values share at least one of these texts, and others none. */
  identities(): readonly string[];
}

export interface Reading<Given extends Member> {
  /** The name as it came, unless an earlier entry has it too. */
  readonly name: string | undefined;
  /** Its own module and then its parts, or none if it is not read. */
  members: Given[];
  /** The module that another entry has with another value. */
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
