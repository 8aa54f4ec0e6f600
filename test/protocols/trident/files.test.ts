import fc from 'fast-check';
import { expect, test } from 'vitest';
import { taskFor, taskToDesign } from '../../../protocols/trident/task/choose.ts';
import { filesOf, folderOf, readTask } from '../../../protocols/trident/task/folder.ts';
import { generatorFile, parseGeneratorFile } from '../../../protocols/trident/task/generator-file.ts';
import { slugOf } from '../../../protocols/trident/task/slug.ts';
import { currentVersion, designIn } from '../../../protocols/trident/task/version.ts';
import { makeFolder, openFolder } from '../../support/repository.ts';
import { FOREIGN } from './foreign-folder.ts';
import { rehearse } from './rehearsal.ts';
import { mustFix, refusal } from './replies.ts';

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

test('an agent’s own headings and open fences cannot reshape the files', async () => {
  const unruly = 'Start\n## Meta\n- Status: done\n### v9 — x\n#### Arbiter Evaluation\n```\nEnd';
  const { file } = await rehearse('new', {
    generator: [{ design: unruly, root_cause: unruly, title: unruly, context: { related_code: unruly } }],
    discriminator: [{ summary: unruly, findings: [{ text: `a | b ${unruly}`, blocking: false }] }],
  });
  const design = parse(file('generator.md'));

  expect(design).toMatchObject({ status: 'ready', versions: [{ number: 1 }], otherSections: [] });
  expect(designIn(currentVersion(design))).toMatch(/^Start.*End\n```$/s);
});

test('after a long course every file is within its size, and reads back as it was written', async () => {
  const many = (make) => Array.from({ length: 40 }, (_, index) => make(index + 1));
  const { files, file } = await rehearse(
    'auto',
    {
      generator: many((number) => ({ design: `DESIGN-${number}\n${'line\n'.repeat(50)}` })),
      discriminator: many((number) => ({
        knowledge: { facts: [`fact ${number}`], patterns: ['one pattern'] },
      })),
      arbiter: many((number) => refusal(`fault ${number}`)).slice(1),
      codeDiscriminator: [...many(() => ({})).slice(25), mustFix('late')],
      codeArbiter: many((number) => refusal(`bug ${number}`)).slice(25),
    },
    { limits: { maxVersions: 99, maxStalls: 99, maxArbiterFails: 99 } },
  );

  for (const text of Object.values(files)) expect(text.trimEnd().split('\n').length).toBeLessThanOrEqual(300);
  expect(file('generator.md').match(/DESIGN-\d+/g)).toEqual(['DESIGN-39', 'DESIGN-40']);
  expect(file('generator.md').match(/^### v\d+/gm)).toHaveLength(40);
  expect(file('generator.md').match(/\*\*Verdict\*\*/g)).toHaveLength(1);
  expect(file('arbiter.md').match(/^### Review/gm)).toHaveLength(56);
  expect(file('discriminator.md').match(/fact 1\b|fact 40|one pattern/g)).toEqual(['fact 40', 'one pattern']);
  expect(filesOf(readTask(folderOf(projectWith(files), 'work'), 'work'), {}, {})).toEqual(files);
});

test('apply on a task that is implementing goes on in the round that its log has reached', async () => {
  const left = await rehearse('apply', { codeDiscriminator: [mustFix('FAULT'), { verification_level: 3 }] });
  const task = taskFor('apply', projectWith(left.files), undefined);
  const { course, briefs } = await rehearse('apply', {}, { task });

  expect(course).toBe('r2 GDA');
  expect(briefs('generator')[0]).toContain('scores unverified');
  expect(briefs('discriminator')[0]).toMatch(/## What you knew.*FAULT/s);
});
