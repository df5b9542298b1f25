/** What is wrong, and where. */
export interface Finding {
  /**
   * A stable name for the kind of mistake: `encoding`, `syntax`, `limit`, `value`, `missing-key`,
   * `unknown-key`, `unknown-module`, `version`, `duplicate`, `spelling`, `mixed-versions`, `migration` or `hook`.
   * More may be added.
   */
  readonly rule: string;
  /** The place in the entry's `Data`, such as `echoMods[0].tier`, or a key of the entry. */
  readonly path: string;
  /** For people. The wording may change. */
  readonly message: string;
}

/** A list cannot be read or written at all, or a module that is asked for could not be read. */
export class ModuleError extends Error {
  override readonly name = "ModuleError";
  readonly finding: Finding;

  constructor(finding: Finding, subject?: string) {
    super([subject, finding.path, finding.message].filter(Boolean).join(": "));
    this.finding = finding;
  }
}

/** A key or an index. */
export type Segment = string | number;

/** A finding that is thrown out of a value, and collects its path as it goes. */
export class Refusal extends Error {
  readonly rule: string;
  readonly path: Segment[];

  constructor(rule: string, message: string, path: readonly Segment[] = []) {
    super(message);
    this.rule = rule;
    this.path = [...path];
  }
}

/** Runs `work` on the part of a value at `segment`. */
export function under<T>(segment: Segment, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) error.path.unshift(segment);
    throw error;
  }
}

/** The finding that a `catch` has caught. Any other error is thrown again. */
export function findingOf(error: unknown): Finding {
  if (!(error instanceof Refusal)) throw error;
  return { rule: error.rule, path: error.path.map(printSegment).join(""), message: error.message };
}

/** Runs `work`, and turns a refusal into a `ModuleError`. */
export function orThrow<T>(work: () => T, subject?: string): T {
  try {
    return work();
  } catch (error) {
    throw new ModuleError(findingOf(error), subject);
  }
}

/** The start of a text from a payload, in quotes. */
export function quote(text: string): string {
  return JSON.stringify(text.slice(0, 60)) + (text.length > 60 ? "..." : "");
}

function printSegment(segment: Segment, position: number): string {
  if (typeof segment === "number") return `[${String(segment)}]`;
  if (!/^[\p{Alphabetic}\p{N}_$-]{1,64}$/u.test(segment)) return `[${quote(segment)}]`;
  return position === 0 ? segment : `.${segment}`;
}
