import fc from 'fast-check';
import { expect, test } from 'vitest';
import { verdictOn } from '../../../protocols/trident/rules/gate.ts';
import { openRound, recordCodeReviews, recordSubmission } from '../../../protocols/trident/task/apply-log.ts';
import { slugOf, taskFor, taskToDesign } from '../../../protocols/trident/task/choose.ts';
import { recordDesign, recordDesignReviews } from '../../../protocols/trident/task/entries.ts';
import { filesOf, folderOf, readTask } from '../../../protocols/trident/task/folder.ts';
import { generatorFile, parseGeneratorFile } from '../../../protocols/trident/task/generator-file.ts';
import { nested } from '../../../protocols/trident/task/markdown.ts';
import { newTask } from '../../../protocols/trident/task/task.ts';
import { currentVersion, designIn } from '../../../protocols/trident/task/version.ts';
import { trident } from '../../../src/runs/migration/trident.ts';
import { makeFolder, openFolder } from '../../support/repository.ts';
import { FOREIGN } from './foreign-folder.ts';
import { DESIGN, HIGH } from './replies.ts';

const parse = (text) => parseGeneratorFile(text, 'generator.md');

function projectWith(files) {
  const folder = openFolder(makeFolder());
  folder.write(files);
  return folder.dir;
}

const withStatus = (statuses) =>
  projectWith(
    Object.fromEntries(
      Object.entries(statuses).map(([slug, status]) => [
        `.trident/${slug}/generator.md`,
        FOREIGN.replace(': ready', `: ${status}`),
      ]),
    ),
  );

test.each([
  ['Add retries to the client!', /^add-retries-to-the-client$/],
  ['Don’t crash on Crème Brûlée', /^dont-crash-on-creme-brulee$/],
  ['../../etc/passwd', /^etc-passwd$/],
  ['Archive', /^archive-task$/],
  ['word '.repeat(40), /^(word-){8}word$/],
  ['给客户端加上重试', /^task-[0-9a-f]{6}$/],
  ['修复 parseDate 的错误', /^parsedate-[0-9a-f]{6}$/],
])('the slug of %j matches %s', (request, expected) => {
  expect(slugOf(request)).toMatch(expected);
});

test('any request gets a slug that is short and easy to type, and two in Chinese get two', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', size: 'large' }), (request) => {
      expect(slugOf(request)).toMatch(/^(?=.{1,55}$)[a-z0-9]+(-[a-z0-9]+)*$/);
    }),
  );
  expect(slugOf('加上重试')).not.toBe(slugOf('删除重试'));
});

test('the same request continues its task; another with the same slug, or a finished one, gets a new folder', () => {
  const slug = 'add-retries-to-the-client';
  const open = withStatus({ [slug]: 'iterating' });

  expect(taskToDesign(open, 'add retries to the client.').design.versions).toHaveLength(2);
  expect(taskToDesign(open, slug).design.request).toBe('Add retries to the client');
  expect(taskToDesign(open, 'Add retries++ to the client')).toMatchObject({
    slug: `${slug}-2`,
    design: { versions: [] },
  });
  expect(taskToDesign(withStatus({ [slug]: 'done' }), 'Add retries to the client').slug).toBe(`${slug}-2`);
});

test('with no slug a verb takes its only candidate, and never guesses among several', () => {
  const root = withStatus({ one: 'ready', two: 'done', three: 'done', four: 'iterating' });

  expect(taskFor('apply', root, undefined).slug).toBe('one');
  expect(() => taskFor('archive', root, undefined)).toThrow('Name the task to archive: three, two.');
  expect(() => taskFor('apply', root, '../one')).toThrow('There is no task');
});

test.each([
  ['apply', 'iterating'],
  ['apply', 'done'],
  ['archive', 'iterating'],
  ['archive', 'implementing'],
])('%s refuses a task that is %s, and says what to do', (verb, status) => {
  expect(() => taskFor(verb, withStatus({ one: status }), 'one')).toThrow(
    new RegExp(`one is ${status}.*enbanc trident`),
  );
});

test('a folder that Enbanc did not write is read, old rows too, and what a person added survives', () => {
  const design = parse(FOREIGN);

  expect(design).toMatchObject({ request: 'Add retries to the client', status: 'ready', skills: [] });
  expect(design.scoreHistory[0].scores).toEqual({
    correctness: 7,
    safety: 6,
    testability: 5,
    minimality: 9,
    conventions: 9,
  });
  expect(designIn(currentVersion(design))).toBe('Try three times.\n```sh\n# not a heading\n## Meta\n```');
  expect(parse(generatorFile({ slug: 'retries', design }))).toEqual(design);
  expect(design.otherSections).toEqual([{ title: 'My Notes', body: 'Ask Kim about the timeout.' }]);
});

test('a generator.md whose spaces became no-break spaces is still read', () => {
  expect(parse(FOREIGN.replaceAll(' ', '\u00a0'))).toMatchObject({
    title: 'Retry the client',
    status: 'ready',
    taskType: 'new-feature',
    versions: [{}, {}],
  });
});

test.each([
  ['is empty', '', 'no request'],
  ['has no Meta', FOREIGN.replace('## Meta', '## Other'), 'no "## Meta"'],
  ['has an unknown status', FOREIGN.replace(': ready', ': not ready'), 'its Status is "not ready"'],
  ['is cut before its last version', FOREIGN.slice(0, FOREIGN.indexOf('### v2')), 'no design of v2'],
  [
    'holds a merge conflict',
    FOREIGN.replace('Try three', '<<<<<<< HEAD\nTry two\n=======\nTry three'),
    'merge conflict',
  ],
])('a generator.md that %s is called damaged', (_, text, fault) => {
  expect(() => parse(text)).toThrow(new RegExp(`generator.md is damaged: .*${fault}`));
});

test('a request comes back word for word, whatever Markdown it holds', () => {
  const line = fc.oneof(
    fc.string(),
    fc.constantFrom('## Meta', '- Status: done', '```', '> quoted', '', '  x'),
  );
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const request = ['Do', ...lines].join('\n').trim();
      expect(parse(generatorFile({ slug: 'a', design: { ...parse(FOREIGN), request } })).request).toBe(
        request,
      );
    }),
  );
});

test.each([
  ['a fence in a list whose code is not indented', '1. Do this\n   ```js\nretry();\n   ```'],
  ['a fence in a list that is never closed', '- Do this\n  ```js\n  retry();'],
  ['a line that opens an HTML element', '<script> tags are escaped'],
  ['a line that opens an HTML comment', '<!-- is stripped'],
])('a design with %s hides none of the headings after it', (_, text) => {
  const design = parse(FOREIGN.replace('Try three times.', nested(text, 5)));

  expect(designIn(currentVersion(design))).not.toContain('EARLIER-OPINION');
  expect(design.otherSections).toMatchObject([{ title: 'My Notes' }]);
});

test('after a long course every file is within its size, and reads back as it was written', () => {
  const task = newTask('work', 'Work');
  const stamp = { date: '2030-01-02', models: { discriminator: 'cli', arbiter: 'cli' } };
  const candidate = { files: [{ path: 'work.txt', status: 'added' }], checks: [] };
  const verdict = (fault?) => {
    const issues = fault ? [{ text: fault, blocking: true }] : [];
    return verdictOn({ scores: HIGH, issues, approves: !fault, level: null, summary: fault ?? 'It holds.' });
  };
  const reviews = (fault?) => ({
    assessment: verdict(),
    opinions: [{ ...verdict(fault), role: 'arbiter', processQuality: null }],
  });
  const submit = (round, given) => {
    openRound(task, round, stamp.date);
    recordSubmission(task, candidate, 'Wrote work.txt.');
    recordCodeReviews(task, candidate, given, {}, stamp);
  };
  for (let number = 1; number <= 40; number++) {
    const learned = { facts: [`fact ${number}`], patterns: ['one pattern'] };
    recordDesign(task, { ...DESIGN, design: `DESIGN-${number}\n${'line\n'.repeat(50)}` });
    recordDesignReviews(task, reviews(number < 40 ? `fault ${number}` : undefined), learned, stamp);
  }
  for (let number = 1; number <= 15; number++) submit(1, reviews(`bug ${number}`));
  submit(1, { assessment: verdict('late'), opinions: [] });
  submit(2, reviews());
  const files = filesOf(task, {}, {});
  const file = (name) => files[`.trident/work/${name}`];

  for (const text of Object.values(files)) expect(text.trimEnd().split('\n').length).toBeLessThanOrEqual(300);
  expect(file('generator.md').match(/DESIGN-\d+/g)).toEqual(['DESIGN-39', 'DESIGN-40']);
  expect(file('generator.md').match(/^### v\d+/gm)).toHaveLength(40);
  expect(file('generator.md').match(/\*\*Verdict\*\*/g)).toHaveLength(1);
  expect(file('arbiter.md').match(/^### Review/gm)).toHaveLength(56);
  expect(file('discriminator.md').match(/fact 1\b|fact 40|one pattern/g)).toEqual(['fact 40', 'one pattern']);
  expect(filesOf(readTask(folderOf(projectWith(files), 'work'), 'work'), {}, {})).toEqual(files);
});

test('the steps that version 1 took after a second opinion are renamed apart from those before it', () => {
  const rename = trident({});
  const keys = {
    'records/1/begun/files': 'records/1/write',
    'protocol/1/3b02d3b59f9f/1/players': 'own/1/players',
    '1/3b02d3b59f9f/arbiter-2/review-design': undefined,
    'protocol/1/3b02d3b59f9f/2/heard/conversations': 'own/1+1/conversations',
    'protocol/1/report': 'own/1+1/report',
    'protocol/2/date': 'own/2/date',
  };
  expect(Object.keys(keys).map((key) => rename({ key }))).toEqual(Object.values(keys));
});
