import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { show } from 'enbanc/demo';

export const SOURCE_FILE = 'src/duration.js';
export const TEST_FILE = 'test/duration.test.js';
export const PLAN_FILE = 'docs/plan-durations.md';

/** The plan's first open item. */
export function openItem(): string | undefined {
  return /^- \[ \] (\w+)/m.exec(readFileSync(PLAN_FILE, 'utf8'))?.[1];
}

export async function addTest(name: string, assertion: string): Promise<void> {
  if (readFileSync(TEST_FILE, 'utf8').includes(name)) return;
  appendFileSync(TEST_FILE, `\ntest('${name}', () => {\n  ${assertion};\n});\n`);
  await show('action', `Add test "${name}"`);
}

/** Writes the turn's document where the supervisor asks for it, and returns that path. */
export async function writeArtifact(title: string, lines: string[]): Promise<string> {
  const path = process.env.TRIAD_ARTIFACT as string;
  writeFileSync(path, [`# ${title}`, '', ...lines, ''].join('\n'));
  await show('action', `Write ${path}`);
  return path;
}
