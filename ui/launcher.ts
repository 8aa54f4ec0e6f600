#!/usr/bin/env node
// The `enbanc` executable. Compiling the program is most of a start, so V8's work on it is kept for the next one.
import { accessSync, constants, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

/** Set by the build. V8 itself tells two programs apart only by their length. */
declare const PROGRAM_DIGEST: string;

/** By then a command that stays has drawn its screen, and V8 has not yet dropped what only a start needs. */
const SETTLED_MS = 3000;
const EXIT_USAGE = 2;

const programFile = join(__dirname, 'program.js');
const cacheFile = cacheFileFor(process.argv[2] ?? 'home');
const cachedData = readCache();
const script = new Script(readFileSync(programFile, 'latin1'), { filename: programFile, cachedData });

if (!cachedData || script.cachedDataRejected) writeCacheLater();
script.runInThisContext()(require, __dirname, pathToFileURL(programFile).href);

/** One for each command, so that a quick one loads little. It is code, so it lies only where the program does. */
function cacheFileFor(command: string): string {
  const name = /^[a-z]+$/.test(command) ? command : 'flags';
  return join(__dirname, '.cache', `${name}-${PROGRAM_DIGEST}-${process.version}-${process.arch}`);
}

function readCache(): Buffer | undefined {
  try {
    return readFileSync(cacheFile);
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
      writeFileSync(draft, script.createCachedData(), { flush: true });
      renameSync(draft, cacheFile);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // An install that cannot be written to only starts more slowly.
  }
}
