#!/usr/bin/env node
// The `enbanc` executable. Compiling the program is most of a start, so V8's work on it is kept for the next one.
import { accessSync, constants, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

/** Set by the build. V8 itself tells two programs apart only by their length. */
declare const PROGRAM_DIGEST: string;

type Part = (module: { exports: unknown }, require: typeof load, folder: string, url: string) => void;

/** By then a command that stays has drawn its screen, and V8 has not yet dropped what only a start needs. */
const SETTLED_MS = 3000;
const EXIT_USAGE = 2;
const CHECKSUM_BYTES = 4;

const programFile = join(__dirname, 'program.js');
const cacheFile = cacheFileFor(process.argv.slice(2));
const cachedData = readCache();
const script = new Script(readFileSync(programFile, 'latin1'), { filename: programFile, cachedData });

if (!cachedData || script.cachedDataRejected) writeCacheLater();
const parts: Record<string, Part | undefined> = script.runInThisContext();
const loaded = new Map<string, { exports: unknown }>();
const programUrl = pathToFileURL(programFile).href;
load('./main.js');

/** The `require` of the program's parts. What is not among them is Node's own, or node-pty. */
function load(name: string): unknown {
  const part = parts[name];
  if (!part) return require(name);
  const known = loaded.get(name);
  if (known) return known.exports;
  const module = { exports: {} };
  part(module, load, __dirname, programUrl);
  loaded.set(name, module);
  return module.exports;
}

/** One for each command, so that a quick one loads little. It is code, so it lies only where the program does. */
function cacheFileFor(args: string[]): string {
  const [command = 'home'] = args;
  const onlyAsks = args.some((argument) => /^(-h|--help|-V|--version)$/.test(argument));
  const name = /^[a-z]+$/.test(command) && !onlyAsks ? command : 'help';
  return join(__dirname, '.cache', `${name}-${PROGRAM_DIGEST}-${process.version}-${process.arch}`);
}

/** V8 would crash on a cache that is damaged inside. */
function readCache(): Buffer | undefined {
  try {
    const file = readFileSync(cacheFile);
    const data = file.subarray(0, -CHECKSUM_BYTES);
    return file.subarray(-CHECKSUM_BYTES).equals(checksumOf(data)) ? data : undefined;
  } catch {
    return undefined;
  }
}

function writeCacheLater(): void {
  const onExit = (code: number): void => {
    if (code !== EXIT_USAGE) writeCache();
  };
  process.once('exit', onExit);
  setTimeout(() => {
    process.off('exit', onExit);
    writeCache();
  }, SETTLED_MS).unref();
}

function writeCache(): void {
  const draft = `${cacheFile}.${process.pid}`;
  try {
    mkdirSync(dirname(cacheFile), { recursive: true });
    accessSync(dirname(cacheFile), constants.W_OK);
    try {
      const data = script.createCachedData();
      writeFileSync(draft, Buffer.concat([data, checksumOf(data)]));
      renameSync(draft, cacheFile);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // An install that cannot be written to only starts more slowly.
  }
}

function checksumOf(data: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(data));
  return checksum;
}
