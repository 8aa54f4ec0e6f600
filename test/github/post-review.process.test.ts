import { expect, test } from 'vitest';
import { postReview, requireLogin } from '../../src/github/post-review.ts';
import { cart, makeCheckout, refusalOf, setEnv } from './checkout.ts';

async function makePull(files = undefined) {
  const { github, propose } = await makeCheckout();
  const { colleague, head, pull } = propose(files);
  const pullRequest = {
    host: 'github.localhost',
    repository: 'acme/shop',
    number: 1,
    url: pull.url,
    headCommit: head,
  };
  const post = (...findings) => postReview(pullRequest, { summary: 'The verdict', findings });
  const push = (changes) => {
    const commit = colleague.add({ 'cart.js': cart(changes) });
    colleague.git('push', '--quiet', 'origin', 'HEAD:feature');
    return commit;
  };
  return { github, pull, pullRequest, post, push };
}

function finding(id, line, body = `About ${id}`, file = 'cart.js') {
  return { id, file, line, body };
}

test('comments on the lines of the diff, and puts the rest in the summary', async () => {
  const { github, post } = await makePull();
  const url = await post(
    finding('F1', 7),
    finding('F2', 13),
    finding('F3', 14),
    finding('F4', null, 'General', null),
  );
  expect(github.reviews()).toMatchObject([{ html_url: url }]);
  expect(github.comments.map(({ line }) => line)).toEqual([7, 13]);
  expect(github.reviews()[0].body).toMatch(/The verdict.*cart.js:14.*About F3.*General/s);
  expect(github.reviews()[0].body).not.toContain('About F1');
});

test.each(['alice', 'actions', 'app'])(
  '%s updates the review, and ignores a stranger’s copy',
  async (token) => {
    const { github, pull, post } = await makePull();
    setEnv(github.tokenOf(token));
    const url = await post(finding('F1', 9), finding('F2', 10));
    const copied = { ...github.comments[0], side: 'RIGHT' };
    github.addReview(pull, 'mallory', github.reviews()[0].body, [copied]);

    expect(await post(finding('F2', 10, 'Reworded'), finding('F1', 11, 'Another under an old id'))).toBe(url);
    expect(github.reviews()).toHaveLength(2);
    expect(github.comments.map(({ body }) => body)).toEqual([
      expect.stringMatching(/No longer stands.*About F1/s),
      expect.stringMatching(/-->\nReworded$/),
      copied.body,
      expect.stringMatching(/Another under an old id$/),
    ]);
  },
);

test('a finding that comes back gets its comment back, and shows in the summary once that is outdated', async () => {
  const { github, pullRequest, post, push } = await makePull();
  await post(finding('F1', 10));
  await post();
  pullRequest.headCommit = push({ 10: 'changed again' });
  await post(finding('F9', 10, 'About F1'));
  expect(github.comments).toMatchObject([{ line: null, body: expect.stringMatching(/-->\nAbout F1$/) }]);
  expect(github.reviews()[0].body).toContain('About F1');
});

test('reads every page, caps the comments and keeps within the limit on length', async () => {
  const names = Array.from({ length: 130 }, (_, index) => `file-${100 + index}.js`);
  const { github, post } = await makePull(Object.fromEntries(names.map((name) => [name, 'x\n'])));
  await post(
    ...names.toReversed().map((name, index) => finding(name, 1, 'word '.repeat(index ? 200 : 20_000), name)),
  );
  expect(github.comments.map(({ path }) => path)).toEqual(names.toReversed().slice(0, 20));
  expect(github.reviews()[0].body).toContain('Cut here');
});

test('a comment that GitHub will not place goes in the summary, and a broken update can be repeated', async () => {
  const { github, post } = await makePull();
  github.failOnce(/POST .*reviews/, { status: 422 });
  await post(finding('F1', 10));
  expect([github.comments, github.reviews()[0].body]).toEqual([[], expect.stringContaining('About F1')]);
  github.failOnce(/PUT/);
  expect(await refusalOf(post(finding('F1', 10)))).toContain('Posting again completes it');
  await post(finding('F1', 10));
  expect(github.comments).toHaveLength(1);
});

test('posts nothing on a head that has moved, on a closed pull request, or without a login', async () => {
  const { github, pull, pullRequest, post, push } = await makePull();
  await requireLogin(pullRequest);
  push({ 20: 'later' });
  expect(await refusalOf(post())).toMatch(/has moved from \w{7} to \w{7}/);
  pull.state = 'closed';
  expect(await refusalOf(post())).toContain('is closed');
  setEnv(github.tokenOf(''));
  expect(await refusalOf(requireLogin(pullRequest))).toContain('gh auth login');
  expect(github.reviews()).toEqual([]);
});
