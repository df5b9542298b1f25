#!/usr/bin/env node
// Packs programs that are already built as npm packages: one for each platform, and a main one that picks among them.

import { execSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";
import { parseArgs } from "node:util";

const NAME = "item-schema";
const USAGE = `usage: node npm/build.mjs --out DIR --from URL|registry PROGRAM..

  --out    the folder for the packed files
  --from   where npm is to find the platforms' packages: the URL that this folder will have,
           or \`registry\` if you will publish them all under their names
  PROGRAM  a build of \`items\`, named for Node's platform and architecture,
           such as items-linux-x64, items-darwin-arm64 or items-win32-x64.exe`;

/**
 * @typedef {object} Package
 * @property {{ name: string, version: string } & Record<string, unknown>} manifest
 * @property {string} source The path of its one file.
 * @property {string} file The name of that file in the package.
 */

/** @returns {string} The version of the Cargo workspace. */
function workspaceVersion() {
  const manifest = fs.readFileSync(new URL("../Cargo.toml", import.meta.url), "utf8");
  const version = /^version = "(.+)"/m.exec(manifest)?.[1];
  if (version === undefined) {
    throw new Error("Cargo.toml has no version");
  }
  return version;
}

/**
 * @param {string} source
 * @param {string} version
 * @returns {Package}
 */
function platformPackage(source, version) {
  const [, os, cpu] = /^items-(linux|darwin|win32)-(x64|arm64)(?:\.exe)?$/.exec(path.basename(source)) ?? [];
  if (os === undefined) {
    throw new Error(`${source}: this name tells no platform\n\n${USAGE}`);
  }
  if (!fs.statSync(source).isFile()) {
    throw new Error(`${source}: this is not a file`);
  }
  const manifest = {
    name: `${NAME}-${os}-${cpu}`,
    version,
    description: `The program of ${NAME} for ${os}-${cpu}`,
    os: [os],
    cpu: [cpu],
    ...(os === "linux" && { libc: ["glibc"] }),
    // Yarn would otherwise keep the program in an archive, where it cannot be run.
    preferUnplugged: true,
  };
  return { manifest, source, file: os === "win32" ? "items.exe" : "items" };
}

/**
 * @param {Package[]} platforms
 * @param {string} version
 * @param {string} from
 * @returns {Package}
 */
function mainPackage(platforms, version, from) {
  /** @type {Record<string, string>} */
  const optionalDependencies = {};
  for (const { manifest: { name }, source } of platforms) {
    if (name in optionalDependencies) {
      throw new Error(`${source}: there is another program for this platform`);
    }
    optionalDependencies[name] = from === "registry" ? version : `${from.replace(/\/$/, "")}/${name}-${version}.tgz`;
  }
  const manifest = {
    name: NAME,
    version,
    description: "The items command: validates and migrates game items' payloads, and generates code from their schemas",
    bin: { items: "items.mjs" },
    engines: { node: ">=20" },
    optionalDependencies,
  };
  return { manifest, source: fileURLToPath(new URL("items.mjs", import.meta.url)), file: "items.mjs" };
}

/**
 * Writes `NAME-VERSION.tgz` to `out`, and prints its path.
 * @param {Package} contents
 * @param {string} out
 */
function pack({ manifest, source, file }, out) {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "items-npm-"));
  try {
    fs.copyFileSync(source, path.join(folder, file));
    // A program that was downloaded has lost its mode.
    fs.chmodSync(path.join(folder, file), 0o755);
    fs.writeFileSync(path.join(folder, "package.json"), `${JSON.stringify({ ...manifest, files: [file] }, null, 2)}\n`);
    // On Windows npm is a script, which needs a shell. So no path goes into the command.
    execSync("npm pack --offline --loglevel=error --pack-destination=.", { cwd: folder, stdio: "pipe" });
    const packed = `${manifest.name}-${manifest.version}.tgz`;
    fs.copyFileSync(path.join(folder, packed), path.join(out, packed));
    process.stdout.write(`${path.join(out, packed)}\n`);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

function main() {
  const { values: { out, from }, positionals: programs } = parseArgs({
    options: { out: { type: "string" }, from: { type: "string" } },
    allowPositionals: true,
  });
  // `--from` has no default, since anyone can take a name in a registry until its owner has published it.
  if (out === undefined || from === undefined || programs.length === 0) {
    throw new Error(`an argument is missing\n\n${USAGE}`);
  }
  if (!/^(registry$|(https?|file):\/\/)/.test(from)) {
    throw new Error(`--from ${from}: this is neither a URL nor \`registry\``);
  }
  const version = workspaceVersion();
  const platforms = programs.map((program) => platformPackage(program, version));
  const packages = [...platforms, mainPackage(platforms, version, from)];
  fs.mkdirSync(out, { recursive: true });
  for (const contents of packages) {
    pack(contents, out);
  }
}

try {
  main();
} catch (error) {
  process.stderr.write(`error: ${error instanceof Error ? error.message : String(error)}\n`);
  process.exitCode = 2;
}
