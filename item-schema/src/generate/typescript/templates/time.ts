// Instants and durations, in the one spelling that is written.

/** The digits past the millisecond of each instant that was read with any. They apply until the `Date` is changed. */
const finer = new WeakMap<Date, { readonly time: number; readonly digits: string }>();

/** Parses an instant that has passed its schema. A leap second counts as the second after it. */
export function parseInstant(text: string): Date {
  const [, fraction = "", zone = "Z"] = /^(?:\.(\d+))?(.+)$/.exec(text.slice(19)) ?? [];
  const minute = Date.parse(`${text.slice(0, 10)}T${text.slice(11, 16)}:00${zone.toUpperCase()}`);
  const nanos = fraction.slice(0, 9).padEnd(9, "0");
  const date = new Date(minute + Number(text.slice(17, 19) + nanos.slice(0, 3)));
  if (Number(nanos.slice(3)) > 0) finer.set(date, { time: date.getTime(), digits: nanos.slice(3) });
  return date;
}

export function printInstant(date: Date): string {
  const kept = finer.get(date);
  const digits = kept?.time === date.getTime() ? kept.digits : "";
  return `${withoutZeros(date.toISOString().slice(0, -1) + digits)}Z`;
}

const SECOND = 1_000_000_000n;
const DAY = 86_400n * SECOND;

/** The letter of each part of a duration, its length, and the most that it can count. */
const PARTS = [
  ["D", DAY, 10n ** 6n - 1n],
  ["H", 3600n * SECOND, 10n ** 8n - 1n],
  ["M", 60n * SECOND, 10n ** 9n - 1n],
] as const;

/** The microseconds since 1970. */
export function microsecondsOf(date: Date): bigint {
  const kept = finer.get(date);
  return BigInt(date.getTime()) * 1000n + BigInt(kept?.time === date.getTime() ? kept.digits.slice(0, 3) : 0);
}

/** The nanoseconds of an Unreal timespan that has passed its schema. */
export function parseTimespan(text: string): bigint {
  const size = parseDuration(text.replace(/^.(\d+)\.(\d+):(\d+):(.+)$/, "P$1DT$2H$3M$4S"));
  return text.startsWith("-") ? -size : size;
}

/** The nanoseconds of a duration that has passed its schema, so that any years and months are 0. */
export function parseDuration(text: string): bigint {
  let sum = 0n;
  for (const [, whole = "", fraction = "", letter] of text.matchAll(/(\d+)(?:[.,](\d+))?([A-Z])/g)) {
    const unit = letter === "W" ? 7n * DAY : (PARTS.find(([own]) => own === letter)?.[1] ?? SECOND);
    sum += BigInt(whole.slice(-11) + fraction.slice(0, 9).padEnd(9, "0")) * (unit / SECOND);
  }
  return sum;
}

export function canonicalDuration(text: string): string {
  let left = parseDuration(text);
  const [days = "", ...time] = PARTS.map(([letter, unit, most]) => {
    const count = left / unit > most ? most : left / unit;
    left -= count * unit;
    return count > 0n ? String(count) + letter : "";
  });
  if (left > 0n) time.push(`${withoutZeros(`${String(left / SECOND)}.${String(left % SECOND).padStart(9, "0")}`)}S`);
  const clock = time.join("");
  return days || clock ? `P${days}${clock && `T${clock}`}` : "PT0S";
}

/** Drops the zeros that end a fraction, and its point if nothing is left. */
function withoutZeros(text: string): string {
  return text.replace(/\.?0*$/, "");
}
