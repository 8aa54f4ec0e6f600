import { expect, test } from 'vitest';
import { findCases } from '../../src/calibration/find-cases.ts';
import { rateOf } from '../../src/calibration/score.ts';
import { makeFolder, makeRepository } from '../support/repository.ts';

const HEAD = '// Sums.\nexport const name = "sums";\n';
const sum = (bound) =>
  `export function sum(list) {\n  let total = 0;\n  for (let i = 0; i ${bound} list.length; i++) total += list[i];\n  return total;\n}\n`;

function makeHistory(files = { 'sum.js': HEAD }) {
  const repository = makeRepository(files);
  const commit = (message, changes) => {
    repository.write(changes);
    repository.commit(message);
    return repository.git('rev-parse', 'HEAD');
  };
  return { ...repository, commit };
}

async function found(dir, count = 10) {
  const { bugs, controls } = await findCases(dir, count);
  return {
    bugs: bugs.map(({ commit, places: [{ fix, file, lines }] }) => [
      commit.subject,
      fix.subject,
      file,
      lines,
    ]),
    controls: controls.map(({ subject }) => subject),
  };
}

test('follows a fix back through a merge, a rename and new spacing, to the file and line as they were', async () => {
  const { dir, git, commit } = makeHistory({ 'sum "1" é.js': HEAD });
  git('switch', '--quiet', '--create', 'topic');
  commit('Add sum', { 'sum "1" é.js': HEAD + sum('<=') });
  git('switch', '--quiet', 'main');
  commit('Add mean', {
    'mean.js': 'export function mean(total, count) {\n  check(count);\n  return total / count;\n}\n',
  });
  git('merge', '--quiet', '--no-ff', '--message', 'Merge the fix of sums', 'topic');
  const moved = (bound) => `// One.\n// Two.\n${HEAD}${sum(bound).replaceAll('  ', '\t')}`;
  commit('Move', { 'sum "1" é.js': null, 'src/sum.js': HEAD + sum('<=') });
  commit('Use tabs', { 'src/sum.js': moved('<=') });
  commit('Fix the bound', { 'src/sum.js': moved('<') });
  git('config', 'blame.ignoreRevsFile', 'missing');
  git('config', 'log.showSignature', 'true');

  expect(await found(dir)).toEqual({
    bugs: [['Add sum', 'Fix the bound', 'sum "1" é.js', [5]]],
    controls: ['Add mean'],
  });
});

test('a first commit can bring a bug, and the oldest of a shallow clone cannot', async () => {
  const { dir, git, commit } = makeHistory({ 'sum.js': sum('<=') });
  commit('Add a name', { 'name.js': HEAD });
  commit('Fix the bound', { 'sum.js': sum('<') });
  const clone = makeFolder();
  git('clone', '--quiet', '--depth=2', `file://${dir}`, clone);

  expect((await found(dir)).bugs).toEqual([['Start', 'Fix the bound', 'sum.js', [3]]]);
  await expect(found(clone)).rejects.toThrow('git fetch --unshallow');
});

test('a fix of tests, documents, comments or spacing is no case, nor is one that only adds lines', async () => {
  const { dir, commit } = makeHistory();
  commit('Add sum', { 'sum.js': HEAD + sum('<'), 'test/sum.js': 'check(1);\n', 'README.md': 'Old\n' });
  commit('Fix the sum’s check', { 'test/sum.js': 'check(2);\n' });
  commit('Fix the example', { 'README.md': 'New\n' });
  const tidy = (HEAD + sum('<')).replace('Sums.', 'Adds.').replaceAll('  ', '    ').replaceAll('"', "'");
  commit('Fix sums', { 'sum.js': tidy });
  commit('Fix a crash on null', { 'sum.js': tidy.replace('    let', '    if (!list) return 0;\n    let') });

  await expect(found(dir)).rejects.toThrow(/No bug was found.*Of 6 commits, 4 call themselves fixes/);
  await expect(found(makeRepository().dir)).rejects.toThrow('no commit yet');
});

test('a commit that any fix leads back to is no control, and one that only edited a wrong line comes last', async () => {
  const { dir, commit } = makeHistory({ 'README.md': 'Sums\n' });
  commit('Add sum', { 'sum.js': sum('<=') });
  commit('Add first', { 'first.js': 'export function first(list) {\n  return list[0];\n}\n' });
  commit('Add half', { 'half.js': 'export const half = (number) => number / 3;\n' });
  commit('Add twice', { 'twice.js': 'export const twice = (number) => number * 2;\n' });
  commit('Name it better', { 'half.js': 'export const halve = (number) => number / 3;\n' });
  commit('Fix the bound', { 'sum.js': sum('<') });
  commit('Fix halves', { 'half.js': 'export const halve = (number) => number / 2;\n' });
  commit('Fix null', { 'first.js': 'export function first(list) {\n  list ??= [];\n  return list[0];\n}\n' });

  const { bugs, controls } = await found(dir);
  expect(bugs.map(([subject]) => subject)).toEqual(['Add sum', 'Name it better']);
  expect(controls).not.toContain('Add first');
});

test('intervals are Wilson’s', () => {
  expect(rateOf(5, 10)).toEqual({ share: 0.5, interval: [0.2366, 0.7634] });
  expect(rateOf(0, 10).interval).toEqual([0, 0.2775]);
  expect(rateOf(10, 10).interval).toEqual([0.7225, 1]);
  expect(rateOf(0, 0)).toEqual({ share: null, interval: null });
});
