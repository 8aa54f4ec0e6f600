import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { runTests, show, type Turn } from 'enbanc/demo';
import { addTest, openItem, SOURCE_FILE, writeArtifact } from './subject.ts';

const PARTS_LINE = '  const parts = [...text.matchAll(/(\\d+)([hms])/g)];';
const FORM_CHECK = "  if (!/^(\\d+[hms])+$/.test(text)) throw new RangeError('not a duration');";

const FUNCTIONS: Record<string, { lines: string[]; test: [string, string] }> = {
  parseDuration: {
    lines: [
      'export function parseDuration(text) {',
      PARTS_LINE,
      '  return parts.reduce((sum, [, amount, unit]) => sum + toSeconds(Number(amount), unit), 0);',
      '}',
    ],
    test: ['parseDuration adds its parts', "assert.equal(duration.parseDuration('1h30m'), 5400)"],
  },
  formatDuration: {
    lines: [
      'export function formatDuration(seconds) {',
      '  const amounts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];',
      "  return amounts.map((amount, place) => (amount ? amount + 'hms'[place] : '')).join('') || '0s';",
      '}',
    ],
    test: ['formatDuration leaves out zeros', "assert.equal(duration.formatDuration(5400), '1h30m')"],
  },
};

/** Like a hurried agent, it writes only the happy path, and mends what it is told about. */
export async function work({ job, brief }: Turn): Promise<object | string> {
  const name = openItem() ?? '';
  const wanted = FUNCTIONS[name];
  if (!wanted) return 'BLOCKED: the plan has no open item, and this script knows no other work.';

  const source = readFileSync(SOURCE_FILE, 'utf8');
  await show('action', `Edit ${SOURCE_FILE}`);
  if (!source.includes(`function ${name}`)) {
    appendFileSync(SOURCE_FILE, `\n${wanted.lines.join('\n')}\n`);
    for (const line of wanted.lines) await show('added', line);
    await addTest(...wanted.test);
  }
  const mends = job === 'fix' && brief.includes('must-fix at') && !source.includes(FORM_CHECK);
  if (mends) {
    writeFileSync(SOURCE_FILE, source.split(PARTS_LINE).join(`${FORM_CHECK}\n${PARTS_LINE}`));
    await show('added', FORM_CHECK);
  }

  const message = mends ? `${name} now refuses what is no duration.` : `${name} is in, with a test.`;
  const artifact = await writeArtifact(`Review request: ${name}`, [message, `Tests: ${await runTests()}.`]);
  return { artifact, message };
}
