// The public API. The other files may change with any release of `items`.

export { readCatalog } from "./catalog.js";
export { withModule, withoutModule } from "./edit.js";
export { type Finding, ModuleError } from "./finding.js";
export { registerHook } from "./hooks.js";
export { RawJson } from "./json.js";
export { mergeModules } from "./merge.js";
export { readParsedModules } from "./parsed.js";
export { getModule, type ModuleEntry, readModules, type ReadOptions } from "./read.js";
export { validate, validateChange, validateNew } from "./rules.js";
export type * from "./types.js";
export { clientNames, serveModules } from "./view.js";
export { writeModules } from "./write.js";
