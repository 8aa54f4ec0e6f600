// Holds the built program to cases that come from the protocols' original tools.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { tribunalGate } from './tribunal-gate.mjs';
import { trioMailboxes } from './trio-mailboxes.mjs';

const SUITES = { 'tribunal-gate.jsonl': tribunalGate, 'trio-mailboxes': trioMailboxes };

const [folder] = process.argv.slice(2);
if (!folder || !Object.keys(SUITES).every((name) => existsSync(join(folder, name)))) {
  console.error(
    `Name the folder that holds ${Object.keys(SUITES).join(' and ')}: npm run test:conformance -- FOLDER`,
  );
  process.exit(2);
}

for (const [name, suite] of Object.entries(SUITES)) {
  const results = await suite(folder);
  const failures = results.filter(Boolean);
  for (const failure of failures) console.log(failure);
  console.log(`${name}: ${results.length - failures.length} passed, ${failures.length} failed`);
  if (failures.length > 0 || results.length === 0) process.exitCode = 1;
}
