// The generated code as a backend uses it. `fields` is the contract of `tests/src/types.rs`.

import assert from "node:assert/strict";
import { test } from "node:test";

import * as example from "./example/index.js";
import {
  type Collections,
  getModule,
  ModuleError,
  type Nested,
  RawJson,
  readModules,
  type Scalars,
  type StateModule,
  withModule,
  withoutModule,
  writeModules,
} from "./fields/index.js";

const SCALARS = `"bFlag":true,"byte":15.0,"small":-0,"short":0,"port":0,"int":0,"count":0,
  "long":-9223372036854775808,"huge":9007199254740993.0,"single":7.038531e-26,"double":-0.0,
  "chance":0.1,"price":0.1,"text":"","tag":"A.B","owner":"1","madeOf":"iron","icon":"None",
  "guid":"${"0".repeat(32)}","element":"Fire","level":1`;

function entry(name: string, keys: string): string {
  return `{"Data":{"schemaVersion":1${keys && ","}${keys}},"StructName":"${name}"}`;
}

function scalars(more = ""): Scalars {
  const data = getModule(readModules(`[${entry("Scalars", SCALARS + more)}]`), "Scalars");
  assert.ok(data);
  return data;
}

function collections(keys = "", open = false): Collections {
  const data = getModule(readModules(`[${entry("Collections", keys)}]`, { open }), "Collections");
  assert.ok(data);
  return data;
}

function refuses(work: () => unknown, rule: string, path = ""): void {
  assert.throws(work, (error: unknown) => {
    assert.ok(error instanceof ModuleError, String(error));
    assert.deepEqual([error.finding.rule, error.finding.path], [rule, path]);
    return true;
  });
}

await test("numbers are exact, and defaults are filled in", () => {
  const Data = scalars();
  const huge: bigint = Data.huge;
  assert.deepEqual([huge, Data.long, Data.byte], [2n ** 53n + 1n, -(2n ** 63n), 15]);
  assert.deepEqual([Data.scale, Data.weight, Data["short-name"]], [1, null, "ab"]);
  const written = writeModules([{ StructName: "Scalars", Data }]);
  assert.match(written, /"huge":9007199254740993,"single":7.038531e-26,"double":-0.0,/);
  assert.deepEqual(collections('"numbers":[1,2]').numbers, [1, 2]);
});

await test("a 32-bit float is rounded once", () => {
  const halfway = "1.000000059604644775390625";
  assert.equal(scalars(`,"single":${halfway}`).single, 1);
  assert.equal(scalars(`,"single":-${halfway}${"0".repeat(200)}1`).single, -(1 + 2 ** -23));
  assert.equal(scalars(`,"single":${halfway.slice(0, -1)}4`).single, 1);
});

await test("an invalid value is not written", () => {
  const changes: [object, string, string][] = [
    [{ byte: 256 }, "value", "byte"],
    [{ byte: 1.5 }, "value", "byte"],
    [{ huge: 2n ** 64n }, "value", "huge"],
    [{ huge: 2 ** 60 }, "value", "huge"],
    [{ double: NaN }, "value", "double"],
    [{ single: 1e39 }, "value", "single"],
    [{ price: 0.1 + 0.2 }, "value", "price"],
    [{ text: "\0" }, "value", "text"],
    [{ text: "\ud800" }, "value", "text"],
    [{ tag: "A..B" }, "value", "tag"],
    [{ element: "fire" }, "value", "element"],
    [{ weight: undefined }, "value", "weight"],
    [{ colour: 1 }, "unknown-key", "colour"],
    [{ Byte: new RawJson("1") }, "spelling", "Byte"],
    [{ schemaVersion: new RawJson("2") }, "spelling", "schemaVersion"],
    [{ extra: new RawJson('1},"x":{') }, "syntax", "extra"],
  ];
  for (const [change, rule, path] of changes) {
    const Data = { ...scalars(), ...change };
    refuses(() => writeModules([{ StructName: "Scalars", Data }]), rule, path);
  }
  const write = (change: object): string =>
    writeModules([{ StructName: "Collections", Data: { ...collections(), ...change } }]);
  refuses(() => write({ tags: ["A", "a"] }), "value", "tags[1]");
  refuses(() => write({ byName: new Map([["a", { cut: 1, name: null }]]) }), "value", "byName");
  refuses(() => write({ list: new Array<number>(1) }), "value", "list[0]");
  refuses(() => write({ gems: [{ cut: 1 }] }), "missing-key", "gems[0].name");

  const empty: StateModule = { StructName: "Empty", Data: {} };
  refuses(() => writeModules([empty, empty]), "duplicate", "StructName");
  const held = readModules('[{"structName":"EMPTY"}]');
  refuses(() => writeModules([...held, empty]), "duplicate", "StructName");

  const Data: Nested = {
    era: { tagName: "None" },
    place: null,
    effect: { Burn: { element: "Arcane Air", turns: 1 } },
    spare: null,
    range: { low: 0, high: 0 },
    inner: null,
  };
  Data.inner = Data;
  assert.throws(() => writeModules([{ StructName: "Nested", Data }]), /at most 100 levels/);
});

await test("an entry that is not read goes back as it came, and is not taken for absent", () => {
  const raws = ['{ "StructName": "Pet", "Data": {"n": 1e999, "s": "\\u0041"} }', "1.10"];
  const list = `[${[...raws, entry("Nested", '"era":"\\ud800"')].join()}]`;
  const entries = readModules(list, { open: true });
  assert.deepEqual(
    entries.map(({ status }) => status),
    ["carried", "invalid", "invalid"],
  );
  assert.equal(writeModules(entries), list);
  assert.equal(getModule(entries, "Empty"), undefined);
  refuses(() => getModule(entries, "Nested"), "value", "era");
});

await test("an unknown key follows its object through edits", () => {
  const keys = '"gems":[{"cut":1,"id":12345678901234567890},{"cut":2}],"next":[1.0]';
  refuses(() => collections(keys), "unknown-key", "gems[0].id");
  const data = collections(keys, true);
  const gems = data.gems.map((gem) => ({ ...gem, cut: gem.cut + 10 })).reverse();
  const written = writeModules([{ StructName: "Collections", Data: { ...data, gems } }]);
  assert.ok(written.includes('{"cut":11,"id":12345678901234567890,"name":null}],"next":[1.0]'));

  const beside = '[{"StructName":"Empty","Data":{"schemaVersion":1},"status":1.0}]';
  assert.equal(writeModules(readModules(beside, { open: true })), beside);
});

await test("in open mode a key in another case reads as the game reads it", () => {
  assert.deepEqual(collections('"NUMBERS":[7]', true).numbers, [7]);
  refuses(() => collections('"NUMBERS":[7],"numbers":[]', true), "value", "numbers");
  refuses(() => collections('"NUMBERS":[7]'), "spelling", "NUMBERS");
});

await test("no key reaches a prototype", () => {
  const keys = '"byName":{"__proto__":{"cut":7}},"words":["__proto__"],"__proto__":{"list":[1]}';
  const Data = collections(keys, true);
  assert.deepEqual(Object.keys(Data.byName), ["__proto__"]);
  assert.deepEqual([Data.byName["cut"], Data.byName["toString"]], [undefined, undefined]);
  assert.equal(Object.getPrototypeOf(Data), Object.prototype);
  assert.ok(!("cut" in {}) && !("list" in {}));
  const written = writeModules([{ StructName: "Collections", Data }]);
  assert.match(written, /"byName":\{"__proto__":\{"cut":7,.*"__proto__":\{"list":\[1\]\}/);

  refuses(() => collections('"byName":{"__proto__":1}'), "value", "byName.__proto__");
  refuses(() => collections('"words":["__proto__","__proto__"]'), "value", "words[1]");
  const { cells } = collections('"cells":[{"x":1,"valueOf":1},{"x":2,"valueOf":1}]', true);
  assert.equal(cells.length, 2);
});

await test("a byte-order mark or UTF-16 makes no difference", () => {
  const text = `[\t${entry("Collections", '"words":["größe 🗡"]')}\r\n]`;
  const utf16 = Buffer.from(`\uFEFF${text}`, "utf16le");
  const forms = [`\uFEFF${text}`, Buffer.from(`\uFEFF${text}`), utf16, Buffer.from(utf16).swap16()];
  for (const form of [Buffer.from(text), ...forms]) {
    assert.deepEqual(getModule(readModules(form), "Collections")?.words, ["größe 🗡"]);
  }
  refuses(() => readModules(Buffer.from([0x5b, 0xff, 0x5d])), "encoding");
  refuses(() => readModules(utf16.subarray(0, -1)), "encoding");
});

await test("only what is no list, or past a limit, fails as a whole", () => {
  for (const text of ["", "[", "[1,]", "[01]", "[1.]", '["\n"]', '["\\x"]', '[{"a" 1}]', "[] x"]) {
    refuses(() => readModules(text), "syntax");
  }
  refuses(() => readModules("{}"), "value");
  refuses(() => readModules("null"), "spelling");
  const limits: [(size: number) => string, number][] = [
    [(size) => "[".repeat(size) + "]".repeat(size), 100],
    [(size) => `[${"0,".repeat(size - 1)}0]`, 1024],
    [(size) => `["${"é".repeat(size)}"]`, 8 * 1024 * 1024 - 2],
  ];
  for (const [list, limit] of limits) {
    assert.equal(writeModules(readModules(list(limit))), list(limit));
    refuses(() => readModules(list(limit + 1)), "limit");
  }
  const full = readModules(`[${"0,".repeat(1023)}0]`);
  refuses(() => writeModules([...full, { StructName: "Empty", Data: {} }]), "limit");
});

await test("a set too large to compare pair by pair is read", () => {
  const cells = Array.from({ length: 65_536 }, (_, n) => ({ x: n >> 8, y: n & 255 }));
  assert.equal(collections(`"cells":${JSON.stringify(cells)}`).cells.length, cells.length);
});

await test("an old version reads as the newest type", () => {
  const old = entry("RelicState", '"state":"Dormant","desire":7,"debugNote":"","echoMods":[]');
  const [relic] = example.readModules(`[${old}]`);
  assert.ok(relic?.status === "read" && relic.module.StructName === "RelicState");
  const data: example.RelicState = relic.module.Data;
  assert.deepEqual(data, { state: "Sealed", progress: { value: 7, target: 100 }, echoMods: [] });
  // @ts-expect-error The name decides the type of the data.
  const wrong: example.StateModule = { StructName: "VeiledState", Data: data };
  assert.throws(() => example.writeModules([wrong]), example.ModuleError);
});

await test("a driver's NULL has no modules, and its parsed value is read unless it may have been rounded", () => {
  assert.deepEqual([readModules(null), example.readParsedModules(null)], [[], []]);
  const text = `[${entry("RelicState", '"state":"Dormant","desire":7,"debugNote":"","echoMods":[]')},{"__proto__":0.5}]`;
  assert.deepEqual(example.readParsedModules(JSON.parse(text)), example.readModules(text));
  const cyclic: unknown[] = [];
  cyclic.push(cyclic);
  for (const value of [JSON.parse('[{"n":9007199254740993}]'), JSON.parse("[1e999]"), undefined, text, [new Date()], cyclic] as unknown[]) {
    assert.throws(() => example.readParsedModules(value), example.ModuleError);
  }
  assert.equal(example.writeModules(example.readParsedModules([9007199254740993n])), "[9007199254740993]");
});

await test("a replaced module keeps its unknown keys, and one that was not read is not removed", () => {
  const unread = entry("Scalars", '"n":1e999');
  const stored = entry("Collections", '"new":1.10,"gems":[{"cut":1},{"cut":2,"glow":[]}],"bySlot":{"3":{"cut":3,"x":1}}');
  const entries = readModules(`[${stored},${unread}]`, { open: true });
  const Data = collections('"gems":[{"cut":2}],"bySlot":{"3":{"cut":4}}');
  const written = writeModules(withModule(entries, { StructName: "Collections", Data }));
  for (const part of ['"new":1.10', '[{"cut":2,"name":null,"glow":[]}]', '{"3":{"cut":4,"name":null,"x":1}}', unread]) {
    assert.ok(written.includes(part), written);
  }
  const edited = getModule(entries, "Collections");
  assert.ok(edited);
  edited.gems = [{ cut: 1, name: null }];
  assert.ok(!writeModules(entries).includes("glow"));
  edited.gems = [{ cut: 7, name: null }, { cut: 1, name: null }, { cut: 2, name: null }];
  assert.ok(writeModules(entries).includes('{"cut":1,"name":null},{"cut":2,"name":null,"glow":[]}'));

  assert.throws(() => withModule(entries, { StructName: "Scalars", Data: scalars() }), ModuleError);
  assert.equal(writeModules(withoutModule(withoutModule(entries, "Scalars"), "Collections")), `[${unread}]`);
});

await test("the verdict includes the rules, and leaves out those on the old item only for a new one", () => {
  const { isValid, violations } = example.validate([]);
  assert.deepEqual([isValid, violations.map(({ rule }) => rule)], [false, ["corruption-is-final"]]);
  assert.match(violations[0]?.cause ?? "", /validateChange/);
  assert.ok(example.validateNew([]).isValid && example.validateChange([], []).isValid);
  assert.deepEqual(example.validateNew(example.readModules("[7]")), { isValid: false, violations: [] });
});

await test("a value that is edited past its bound fails the verdict, and JSON.stringify keeps a module's version", () => {
  const entries = example.readModules(`[${entry("FracturedState", `"fracturedMod":{"modifierId":"a","tier":1,"value":1.5},"zz":5`)}]`, { open: true });
  const modules = entries.flatMap((one) => (one.status === "read" ? one.module : []));
  assert.equal(JSON.stringify(modules), example.writeModules(entries));
  assert.throws(() => JSON.stringify(readModules(`[${entry("Scalars", SCALARS)}]`)), /call writeModules/);

  assert.ok(example.validateNew(entries).isValid);
  Object.assign(example.getModule(entries, "FracturedState")?.fracturedMod ?? {}, { tier: 99 });
  assert.ok(!example.validateNew(entries).isValid);
});
