// An occasion as a caller gives it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { type Occasion, readModules, validateNew } from "./items/index.js";

const item = readModules('[{"StructName": "Kit", "Data": {"schemaVersion": 1, "owner": "7", "at": "2026-01-31T12:00:00Z"}}]');
const now = new Date("2026-01-31T13:00:00Z");

await test("the rules get the values", () => {
  const trade: Occasion = { on: "trade", seller: "7", now };
  assert.ok(validateNew(item, trade).isValid);
  assert.deepEqual(validateNew(item, { ...trade, seller: "8" }).violations.map(({ rule }) => rule), ["own"]);
});

await test("a missing value does not compile, and throws", () => {
  // @ts-expect-error: the seller is missing
  assert.throws(() => validateNew([], { on: "trade", now }), /seller is missing/);
  // @ts-expect-error: the time is missing
  assert.throws(() => validateNew([], { on: "trade", seller: "7" }), /now is missing/);
  // @ts-expect-error: no such occasion
  assert.throws(() => validateNew([], { on: "gift" }), /no occasion "gift"/);
});

await test("an invalid value throws", () => {
  assert.throws(() => validateNew([], { on: "trade", seller: "07", now }), TypeError);
  assert.throws(() => validateNew([], { on: "trade", seller: "7", now: new Date(NaN) }), TypeError);
});

await test("what only JavaScript can pass throws", () => {
  assert.throws(() => validateNew(item, { on: "trade", seller: "7", now, buyer: "8" } as Occasion), /no value "buyer"/);
  for (const list of ["[]", [{ StructName: "Kit", Data: {} }]]) {
    assert.throws(() => validateNew(list as never), /entries that readModules gives/);
  }
});
