// Functions for hooks. `hooked` is the contract of `tests/interop/hooks`.

import assert from "node:assert/strict";
import { test } from "node:test";

import { getModule, mergeModules, RawJson, readModules, registerHook, serveModules, writeModules } from "./hooked/index.js";

const OLD = `[{"structName":"Tally","data":{"Text":"7 kills","id":18446744073709551615}}]`;
const read = (list: string): ReturnType<typeof readModules> => readModules(list, { open: true, lenient: true });

await test("without its function an entry is carried, and hidden from a client", () => {
  assert.equal(read(OLD)[0]?.status, "carried");
  assert.equal(serveModules(read(OLD), "old"), "[]");
  assert.throws(() => { registerHook("Tally", "parse", (data) => data); }, /it has: parse_count, print_count/);
});

await test("a row's text is refused, so that it cannot reach a client as it is stored", () => {
  assert.throws(() => serveModules(OLD as never, "old"), TypeError);
});

await test("a function migrates, in canonical spelling and with no digit lost", () => {
  registerHook("Tally", "parse_count", ({ text, ...rest }) => {
    assert.ok(rest["id"] instanceof RawJson);
    return { ...rest, count: BigInt((text as string).replace(" kills", "")) };
  });
  assert.deepEqual(getModule(read(OLD), "Tally"), { count: 7, id: 18446744073709551615n });
  assert.throws(() => { registerHook("Tally", "parse_count", (data) => data); }, /already/);
});

await test("a function that throws leaves the entry as it came", () => {
  const bad = OLD.replace("7", "many");
  assert.equal(writeModules(read(bad)), bad);
});

await test("its inverse serves an old client", () => {
  registerHook("Tally", "print_count", ({ count, ...rest }) => ({ ...rest, text: `${String(count)} kills` }));
  const sent = serveModules(read(OLD), "old");
  assert.match(sent, /"text":"7 kills"/);
  const { entries, findings } = mergeModules(read(OLD), sent.replace("7 kills", "8 kills"), { client: "old", sent });
  assert.deepEqual([getModule(entries, "Tally")?.count, findings], [8, []]);
});
