import { readFileSync } from "node:fs";

import { type ItemDefinition, ModuleError, readCatalog } from "./items/index.js";

try {
  const sword: ItemDefinition | undefined = readCatalog(readFileSync(0, "utf8")).get("sword");
  const price: number | undefined = sword?.fragments.Value?.prices["Gold"];
  const names = ["pt_BR", "de-at", "de"].map((language) => sword?.text("Display.name", language));
  console.log([sword?.id, price, ...names, sword?.text("Display.description", "pt")].join("|"));
} catch (error) {
  if (!(error instanceof ModuleError)) throw error;
  console.log(error.message);
}
