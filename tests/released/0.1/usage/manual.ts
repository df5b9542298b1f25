import { getModule, readModules, writeModules } from "./items/index.js";

/** A save is never refused for one entry: a bad one is flagged, and stored as it came. */
function save(body: string): string {
  const entries = readModules(body, { open: true });
  for (const [index, entry] of entries.entries()) {
    if (entry.status === "invalid") console.warn(index, entry.finding.path, entry.finding.message);
  }
  return writeModules(entries);
}

/** A trade needs every entry read, and then checks the rules that no schema can state. */
function trade(body: string): boolean {
  const entries = readModules(body);
  if (entries.some((entry) => entry.status !== "read")) return false;
  const remnant = getModule(entries, "RemnantItemState");
  if (remnant?.state !== "Awakened") return true;
  return remnant.activeDesire.progress === remnant.activeDesire.target;
}

function reset(stored: string): string {
  const entries = readModules(stored, { open: true });
  const remnant = getModule(entries, "RemnantItemState");
  if (remnant) remnant.activeDesire.progress = 0;
  return writeModules(entries);
}
