import { expect, test } from 'vitest';
import { UserHistory } from '../../src/workspace/worktrees/user-history.ts';
import { makeRepository } from '../support/repository.ts';
import { checkoutOf } from './fixtures.ts';

const BRANCH = 'enbanc/run';
const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';

/** A repository on `main`, beside a run's branch with two commits. */
function makeBranches() {
  const since = new Date();
  const user = makeRepository({ 'a.txt': LINES, 'old.txt': 'old\n' });
  user.git('switch', '--create', BRANCH);
  user.write({ 'a.txt': `${LINES}result\n` });
  user.commit('First');
  user.write({ 'old.txt': null });
  user.commit('Second');
  user.git('switch', 'main');
  const isMerged = async () => {
    const history = await UserHistory.read(user.dir, await checkoutOf(user.dir).store(), since);
    return history.hasMerged(user.git('rev-parse', BRANCH));
  };
  const change = (files) => {
    user.write(files);
    user.commit('Change');
  };
  const squash = () => {
    user.git('merge', '--squash', BRANCH);
    user.commit('Squash');
  };
  return { ...user, isMerged, change, squash };
}

test.each([
  ['a merge', (user) => user.git('merge', BRANCH)],
  ['a cherry-pick', (user) => user.git('cherry-pick', '-x', `main..${BRANCH}`)],
  [
    'a squash whose lines have been rewritten since',
    (user) => {
      user.squash();
      user.change({ 'a.txt': 'rewritten\n' });
    },
  ],
  [
    'a squash onto a file that had changed elsewhere',
    (user) => {
      user.change({ 'a.txt': `0\n${LINES}` });
      user.squash();
    },
  ],
])('a branch is merged after %s', async (_, take) => {
  const user = makeBranches();
  expect(await user.isMerged()).toBe(false);
  take(user);
  expect(await user.isMerged()).toBe(true);
});

test.each([
  ['its deletion was not taken', (user) => user.git('cherry-pick', '-x', `${BRANCH}^`)],
  ['only another run’s branch has it', (user) => user.git('branch', 'enbanc/other', BRANCH)],
  [
    'its commits undo each other',
    (user) => {
      user.git('switch', BRANCH);
      user.change({ 'a.txt': LINES, 'old.txt': 'old\n' });
      user.git('switch', 'main');
    },
  ],
  [
    'a merge driver would throw its change away',
    (user) => {
      user.git('config', 'merge.ours.driver', 'true');
      user.change({ '.gitattributes': 'a.txt merge=ours\n', 'a.txt': 'mine\n', 'old.txt': null });
    },
  ],
])('a branch is not merged when %s', async (_, arrange) => {
  const user = makeBranches();
  arrange(user);
  expect(await user.isMerged()).toBe(false);
});
