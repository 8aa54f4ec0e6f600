// Compares the built `enbanc tribunal gate` with recorded answers of the original gate.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaNode } from 'execa';
import { PROGRAM } from './program.mjs';

const TOLERANCE = 1e-9;

/** One result for each case: null where it agrees, or else how it differs. */
export async function tribunalGate(folder) {
  const cases = parseLines(readFileSync(join(folder, 'tribunal-gate.jsonl'), 'utf8'));
  const answers = await askGate(cases.map(({ input }) => input));
  return cases.map(({ id, expected }, index) => {
    const answer = answers[index];
    if (Object.entries(expected).every(([field, value]) => agrees(answer?.[field], value))) return null;
    return `${id}: expected ${JSON.stringify(expected)}, got ${JSON.stringify(answer) ?? 'nothing'}`;
  });
}

async function askGate(inputs) {
  const input = inputs.map((fields) => `${JSON.stringify(fields)}\n`).join('');
  const { stdout } = await execaNode(PROGRAM, ['tribunal', 'gate'], {
    input,
    stderr: 'inherit',
    reject: false,
  });
  return parseLines(stdout);
}

function parseLines(text) {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  return lines.map((line) => JSON.parse(line));
}

function agrees(actual, expected) {
  if (typeof expected !== 'number') return actual === expected;
  return typeof actual === 'number' && Math.abs(actual - expected) <= TOLERANCE;
}
