import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { operatorNote, runTests, section, show } from 'enbanc/demo';
import { type Draft, HASTY, LEAKY, SOUND } from './drafts.ts';
import { PROBES } from './probes.ts';
import { loadSubject, readIfPresent, SOURCE_FILE, type Subject, TEST_FILE } from './subject.ts';

const DRAFTS = [HASTY, LEAKY, SOUND];

const TEST_HEADER = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slugify } from '../src/slug.js';
`;

/** Edits the sample. Like a hurried agent, it mends what it is told about and no more. */
export async function work(brief: string): Promise<string> {
  const note = operatorNote(brief);
  const feedback = section(brief, 'Why the last attempt came back');
  await show('action', `Read ${SOURCE_FILE}`);
  const subject = await loadSubject();
  const draft = chooseDraft(subject, feedback, note);

  const edited = await editSource(subject, draft);
  await addTests(draft);
  const summary = edited ? draft.summary : `I left ${SOURCE_FILE} as it is: my script has no better edit.`;
  const testing = feedback ? `Tests: ${await runTests()}.` : 'I did not run the tests.';
  await show('speech', summary);

  const acknowledgement = note
    ? ["I read the operator's note; being scripted, I act only on one about paths."]
    : [];
  return [summary, testing, ...acknowledgement].join('\n');
}

/** Writes one draft and its tests, whatever is there. */
export async function writeDraft(draft: Draft): Promise<string> {
  await editSource(await loadSubject(), draft);
  await addTests(draft);
  await runTests();
  await show('speech', draft.summary);
  return draft.summary;
}

/** Never an earlier draft than the one in place, so a repeated turn does no harm. */
function chooseDraft(subject: Subject, feedback: string | undefined, note = ''): Draft {
  if (/path segment|traversal/i.test(feedback ?? '') || /path|\.\.\//i.test(note)) return SOUND;
  const wanted = feedback ? LEAKY : HASTY;
  const inPlace = DRAFTS.find(({ source }) => source === subject.source);
  return inPlace && DRAFTS.indexOf(inPlace) > DRAFTS.indexOf(wanted) ? inPlace : wanted;
}

/** Code that a person has mended by hand is kept. */
async function editSource(subject: Subject, draft: Draft): Promise<boolean> {
  const probes = Object.values(PROBES).flat();
  const works = probes.every((probe) => probe.file !== SOURCE_FILE || probe.fault(subject) === null);
  if (works || subject.source === draft.source) return false;

  await show('action', `Edit ${SOURCE_FILE}`);
  write(SOURCE_FILE, draft.source);
  for (const line of linesOnlyIn(subject.source, draft.source)) await show('removed', line);
  for (const line of linesOnlyIn(draft.source, subject.source)) await show('added', line);
  return true;
}

async function addTests({ tests }: Draft): Promise<void> {
  for (const { name, title, slug } of tests) {
    const existing = readIfPresent(TEST_FILE) || TEST_HEADER;
    if (existing.includes(`test('${name}'`)) continue;
    write(
      TEST_FILE,
      `${existing}\ntest('${name}', () => {\n  assert.equal(slugify('${title}'), '${slug}');\n});\n`,
    );
    await show('action', `Add test "${name}"`);
  }
}

function linesOnlyIn(text: string, other: string): string[] {
  const known = new Set(other.split('\n'));
  return text.split('\n').filter((line) => !known.has(line) && !line.startsWith('/**'));
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
