#!/usr/bin/env node
// The `enbanc` executable. Compiling the program is most of a start, so V8's work on it is kept for the next one.
import {
  accessSync,
  constants,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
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
const installsCacheFolder = join(__dirname, '.cache');
const cacheName = cacheNameFor(process.argv.slice(2));
const cachedData =
  readCache(() => installsCacheFolder) ?? readCache(() => requirePrivate(usersCacheFolder()));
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

/** One for each command, so that a quick one loads little. */
function cacheNameFor(args: string[]): string {
  const [command = 'home'] = args;
  const onlyAsks = args.some((argument) => /^(-h|--help|-V|--version)$/.test(argument));
  const name = /^[a-z]+$/.test(command) && !onlyAsks ? command : 'help';
  return `${name}-${PROGRAM_DIGEST}-${process.version}-${process.arch}`;
}

/** A cache is code, so one that does not lie with the program is not in `~/.cache`, where sandboxed agents may write. */
function usersCacheFolder(): string {
  const { XDG_STATE_HOME: state = '' } = process.env;
  return join(isAbsolute(state) ? state : join(homedir(), '.local', 'state'), 'enbanc', 'code-cache');
}

function requirePrivate(folder: string): string {
  const stats = lstatSync(folder);
  if (stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0) return folder;
  throw new Error(`${folder} is not private.`);
}

/** V8 would crash on a cache that is damaged inside. */
function readCache(folder: () => string): Buffer | undefined {
  try {
    const file = readFileSync(join(folder(), cacheName));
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
  const whenSettled = (): void =>
    void setTimeout(() => {
      process.off('exit', onExit);
      writeCache();
    }, SETTLED_MS).unref();
  process.once('exit', onExit);
  // A host may wait long for its run, and has begun when its parent lets go.
  if (process.connected) process.once('disconnect', whenSettled);
  else whenSettled();
}

function writeCache(): void {
  try {
    writeCacheIn(installsCacheFolder);
  } catch {
    try {
      const folder = usersCacheFolder();
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeCacheIn(requirePrivate(folder));
      removeOutdated(folder);
    } catch {
      // With nowhere to keep it, Enbanc only starts more slowly.
    }
  }
}

function writeCacheIn(folder: string): void {
  mkdirSync(folder, { recursive: true });
  accessSync(folder, constants.W_OK);
  const draft = join(folder, `${cacheName}.${process.pid}`);
  try {
    const data = script.createCachedData();
    writeFileSync(draft, Buffer.concat([data, checksumOf(data)]));
    renameSync(draft, join(folder, cacheName));
  } finally {
    rmSync(draft, { force: true });
  }
}

/** An upgrade replaces the install's folder, but not the user's. */
function removeOutdated(folder: string): void {
  for (const name of readdirSync(folder)) {
    if (!name.includes(PROGRAM_DIGEST)) rmSync(join(folder, name), { force: true });
  }
}

function checksumOf(data: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(data));
  return checksum;
}
