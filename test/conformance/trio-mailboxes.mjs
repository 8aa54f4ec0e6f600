// Compares the built `enbanc trio status` with what the original parser reads in the same mailboxes.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { execaNode } from 'execa';
import { PROGRAM } from './program.mjs';

const FORMS = {
  'as it is': (text) => text,
  'with a BOM, CRLF and stray spaces': (text) => `\ufeff${text.replaceAll('\n', ' \r\n')}`,
};

/** One result for each mailbox in each form: null where it agrees, or else how it differs. */
export async function trioMailboxes(folder) {
  const source = join(folder, 'trio-mailboxes');
  const results = [];
  for (const [name, expected] of Object.entries(
    JSON.parse(readFileSync(join(source, 'expected.json'), 'utf8')),
  )) {
    for (const [form, vary] of Object.entries(FORMS)) {
      const mailbox = join(source, name);
      const differences = compare(await statusOf(mailbox, expected.files, vary), expected, mailbox);
      results.push(differences.length === 0 ? null : `${name}, ${form}: ${differences.join('; ')}`);
    }
  }
  return results;
}

async function statusOf(mailbox, files, vary) {
  const copy = mkdtempSync(join(tmpdir(), 'enbanc-mailbox-'));
  try {
    for (const file of files)
      writeFileSync(join(copy, file), vary(readFileSync(join(mailbox, file), 'utf8')));
    return JSON.parse((await execaNode(PROGRAM, ['trio', 'status', copy, '--json'])).stdout);
  } finally {
    rmSync(copy, { recursive: true });
  }
}

function compare(actual, expected, mailbox) {
  const isValid = expected.verdict_line_valid;
  const logFile = join(mailbox, 'LOG.md');
  const logLines = existsSync(logFile) ? (readFileSync(logFile, 'utf8').match(/^- iter/gm) ?? []) : [];
  const pairs = {
    schema: [actual.schema, expected.schema],
    status: [actual.status, expected.status],
    iteration: [actual.iteration, expected.iteration],
    max_iterations: [actual.max_iterations, expected.max_iterations],
    apparent_verdict: [actual.apparent_verdict, expected.verdict],
    verdict: [actual.verdict, isValid ? expected.verdict : null],
    scope: [actual.scope, (isValid && expected.scope?.split(':')[0]) || null],
    paths: [actual.paths, isValid ? expected.paths : []],
    'a problem in VERDICT.md': [actual.problems.some(({ file }) => file === 'VERDICT.md'), isValid === false],
    slices: [actual.slices.map(({ id }) => id), expected.slice_ids_ignoring_accepts ?? []],
    'log entries': [actual.log.length, logLines.length],
    'log entries of the original that are missing': [missingFrom(actual.log, expected.log), []],
  };
  return Object.entries(pairs)
    .filter(([, [found, wanted]]) => !isDeepStrictEqual(found, wanted))
    .map(([field, [found, wanted]]) => `${field} is ${JSON.stringify(found)}, not ${JSON.stringify(wanted)}`);
}

/** The original drops lines, and the number of some, so its log must be found in ours, in order. */
function missingFrom(log, expected) {
  const rest = [...expected];
  for (const entry of log) {
    const [next] = rest;
    const agrees = (field) => entry[field] === next[field];
    if (
      next &&
      ['role', 'verdict', 'scope'].every(agrees) &&
      (next.iteration === null || agrees('iteration'))
    )
      rest.shift();
  }
  return rest;
}
