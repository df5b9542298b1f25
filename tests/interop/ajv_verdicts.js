// Prints Ajv's verdict on each line of a file: node ajv_verdicts.js SCHEMA PAYLOADS
import { createReadStream, readFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import Ajv from "ajv";

const [schema, payloads] = process.argv.slice(2);
const validate = new Ajv({ strict: true }).compile(JSON.parse(readFileSync(schema, "utf8")));

const verdicts = [];
const lines = createInterface({ input: createReadStream(payloads) });
lines.on("line", (line) => verdicts.push(validate(JSON.parse(line))));
lines.on("close", () => process.stdout.write(verdicts.join("\n")));
