// All that is public. The other files may change with any release of `items`.

export { type Finding, ModuleError } from "./finding.js";
export { RawJson } from "./json.js";
export { readParsedModules } from "./parsed.js";
export { getModule, type ModuleEntry, readModules, type ReadOptions } from "./read.js";
export { findViolations } from "./rules.js";
export type * from "./types.js";
export { writeModules } from "./write.js";
