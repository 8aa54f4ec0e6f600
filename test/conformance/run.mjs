// Compares the built `enbanc tribunal gate` with recorded answers of the original gate.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';

const PROGRAM = fileURLToPath(new URL('../../dist/enbanc.js', import.meta.url));
const TOLERANCE = 1e-9;

const cases = readCases(process.argv[2]);
const answers = await askGate(cases.map(({ input }) => input));

let failed = 0;
for (const [index, { id, expected }] of cases.entries()) {
  const answer = answers[index];
  if (Object.entries(expected).every(([field, value]) => agrees(answer?.[field], value))) continue;
  failed += 1;
  console.log(`${id}: expected ${JSON.stringify(expected)}, got ${JSON.stringify(answer) ?? 'nothing'}`);
}
console.log(`conformance: ${cases.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 || cases.length === 0 ? 1 : 0;

function readCases(folder) {
  const path = folder && join(folder, 'tribunal-gate.jsonl');
  if (path && existsSync(path)) return parseLines(readFileSync(path, 'utf8'));
  console.error('Name the folder that holds tribunal-gate.jsonl: npm run test:conformance -- FOLDER');
  process.exit(2);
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
