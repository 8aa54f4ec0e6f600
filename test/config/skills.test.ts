import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { listSkills, loadSkills } from '../../src/config/skills/load.ts';
import { makeFolder, openFolder } from '../support/repository.ts';

const REVIEW =
  '---\nname: review\ndescription: Finds the café’s bugs\n---\n\n# Review\n\n---\nRead it twice.\n';
const REVIEW_FILE = '.agents/skills/review/SKILL.md';

function makeRoots(project = {}, user = {}) {
  const roots = { root: makeFolder(), home: makeFolder() };
  openFolder(roots.root).write(project);
  openFolder(roots.home).write(user);
  return roots;
}

test.each([
  ['UTF-8', REVIEW],
  ['CRLF', REVIEW.replaceAll('\n', '\r\n')],
  ['a byte-order mark', `\ufeff${REVIEW}`],
  ['UTF-16', Buffer.from(`\ufeff${REVIEW}`, 'utf16le')],
  ['no-break spaces', REVIEW.replaceAll(': ', ':\u00a0')],
  ['a blank first line', `\n${REVIEW}`],
  ['keys for other programs', REVIEW.replace('name:', 'metadata: {tags: [a]}\nname:')],
])('a skill saved with %s reads the same', (_, contents) => {
  const roots = makeRoots({ [REVIEW_FILE]: contents });
  expect(loadSkills(['review'], roots)).toEqual([
    {
      name: 'review',
      description: 'Finds the café’s bugs',
      body: '# Review\n\n---\nRead it twice.',
      folder: join(roots.root, '.agents/skills/review'),
    },
  ]);
});

test.each(['.agents', '.claude', '.codex', '.gemini', '.opencode', '.'])(
  'the project’s %s/skills beats the user’s strongest folder',
  (folder) => {
    const roots = makeRoots({ [`${folder}/skills/review/SKILL.md`]: 'ours' }, { [REVIEW_FILE]: 'mine' });
    expect(loadSkills(['review'], roots)).toMatchObject([{ body: 'ours' }]);
  },
);

test.each(['.agents', '.claude', '.codex', '.gemini', '.config/opencode'])(
  'a skill in the user’s %s is found, and nothing is copied into the project',
  (folder) => {
    const roots = makeRoots({}, { [`${folder}/skills/review/SKILL.md`]: 'mine' });
    expect(loadSkills(['review'], roots)).toMatchObject([{ name: 'review', description: '', body: 'mine' }]);
    expect(readdirSync(roots.root)).toEqual([]);
  },
);

test('a skill answers to its folder and to its declared name, in any case, and comes once', () => {
  const roots = makeRoots({ '.claude/skills/Audit/skill.md': REVIEW, 'skills/plan/SKILL.md': 'Plan.' });
  expect(loadSkills(['plan', 'audit', 'REVIEW'], roots).map(({ name }) => name)).toEqual(['plan', 'review']);
});

test('a linked folder is followed, and a dead link or a stray file is passed over', () => {
  const roots = makeRoots({ '.claude/skills/README.md': 'Notes' }, { 'dotfiles/review/SKILL.md': REVIEW });
  symlinkSync(join(roots.home, 'dotfiles/review'), join(roots.root, '.claude/skills/review'));
  symlinkSync(join(roots.home, 'gone'), join(roots.root, '.claude/skills/gone'));
  expect(listSkills(roots)).toMatchObject([{ name: 'review', problem: null }]);
});

test('an unknown name gets a suggestion and the places that were searched', () => {
  const roots = makeRoots({ [REVIEW_FILE]: REVIEW });
  const load = () => loadSkills(['reveiw'], roots);
  expect(load).toThrow(UsageError);
  expect(load).toThrow('There is no skill "reveiw". Did you mean "review"?');
  expect(load).toThrow(join(roots.home, '.gemini/skills'));
});

test('a name is never taken as a path', () => {
  const roots = makeRoots({ 'secret/SKILL.md': 'Not a skill.' });
  expect(() => loadSkills(['../secret'], roots)).toThrow('There is no skill');
});

test.each([
  ['bad YAML', '---\nname: review\ndescription: Use when: always\n---\nText', /SKILL.md:3: .*needs quotes/],
  ['a repeated key', '\n---\nname: a\nname: b\n---\nText', /SKILL.md:4: Map keys must be unique/],
  ['a list for text', '---\nname: a\ndescription: [b]\n---\nText', /SKILL.md:3: description must be text/],
  ['a star that starts a value', '---\nname: a\ndescription: *very*\n---\nText', /SKILL.md:3: .*quotes/],
  ['open front matter', '---\nname: review\nText', /SKILL.md:1: the front matter never ends/],
  ['no instructions', '---\nname: review\n---\n\n', /SKILL.md:3: the skill has no instructions/],
  ['too much text', 'x'.repeat(300 * 1024), /SKILL.md has 300 KB, and a skill may have 256 KB/],
])('a skill with %s is refused by file and cause, and a weaker one does not step in', (_, text, message) => {
  const roots = makeRoots({ [REVIEW_FILE]: text }, { [REVIEW_FILE]: REVIEW });
  expect(() => loadSkills(['review'], roots)).toThrow(message);
  expect(() => loadSkills(['review'], roots)).toThrow(UsageError);
});

test('the list holds each name once, and a broken skill spoils no other', () => {
  const roots = makeRoots({ [REVIEW_FILE]: REVIEW, 'skills/broken/SKILL.md': '' }, { [REVIEW_FILE]: 'mine' });
  expect(listSkills(roots)).toMatchObject([
    { name: 'review', folder: join(roots.root, '.agents/skills/review'), problem: null },
    { name: 'broken', problem: expect.stringContaining('no instructions') },
  ]);
  expect(loadSkills(['review'], roots)).toHaveLength(1);
});
