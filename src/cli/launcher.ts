#!/usr/bin/env node
// The `enbanc` executable. Compiling the program is most of a start, so V8's work on it is kept for the next one.
import { openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { CodeCache } from './code-cache.ts';

/** Set by the build. V8 itself tells two programs apart only by their length. */
declare const PROGRAM_DIGEST: string;
/** Set by the build: where each part is in the program's file. */
declare const PART_PLACES: Record<string, Place | undefined>;

type Place = { start: number; length: number; line: number };

/** By then a command that stays has drawn its screen, and V8 has not yet dropped what only a start needs. */
const SETTLED_MS = 3000;
const EXIT_USAGE = 2;

const programFile = join(__dirname, 'program.js');
const programUrl = pathToFileURL(programFile).href;
/** It stays open, so that a host goes on with its own version after an upgrade. */
const program = openSync(programFile, 'r');
const cache = new CodeCache(__dirname, PROGRAM_DIGEST, commandIn(process.argv.slice(2)));
const unusedCode = cache.read();
const loaded = new Map<string, { script: Script; exports: unknown }>();
let isCacheBehind = false;

writeCacheLater();
load('./main.js');

/** The `require` of the program's parts. What is not among them is Node's own, or node-pty. */
function load(name: string): unknown {
  const place = PART_PLACES[name];
  if (!place) return require(name);
  const known = loaded.get(name);
  if (known) return known.exports;

  const cachedData = unusedCode.get(name);
  unusedCode.delete(name);
  const script = new Script(textAt(place), { filename: programFile, lineOffset: place.line, cachedData });
  isCacheBehind ||= !cachedData || Boolean(script.cachedDataRejected);
  const module = { exports: {} };
  script.runInThisContext()(module, load, __dirname, programUrl);
  loaded.set(name, { script, exports: module.exports });
  return module.exports;
}

function textAt({ start, length }: Place): string {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.toString('latin1', 0, readSync(program, bytes, 0, length, start));
}

/** Each command has a cache of its own, so that a quick one reads little. */
function commandIn(args: string[]): string {
  const [command = 'home'] = args;
  const onlyAsks = args.some((argument) => /^(-h|--help|-V|--version)$/.test(argument));
  return /^[a-z]+$/.test(command) && !onlyAsks ? command : 'help';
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

/** The parts that only earlier starts needed stay in it. */
function writeCache(): void {
  if (isCacheBehind) {
    const compiled = ([name, { script }]: [string, { script: Script }]) =>
      [name, script.createCachedData()] as const;
    cache.write(() => new Map([...unusedCode, ...[...loaded].map(compiled)]));
  }
  unusedCode.clear();
}
