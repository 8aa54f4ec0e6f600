import { expect, test } from 'vitest';
import { readIssues } from '../../../protocols/queue/list/issues.ts';
import { hideGh, makeCheckout, refusalOf, setEnv } from '../../github/checkout.ts';

const labels = ['night & day'];

test('lists every open issue with the label, oldest first, with what blocks it', async () => {
  const { dir, github } = await makeCheckout();
  const first = github.addIssue({
    labels,
    title: 'Ta\u200bx',
    body: 'Add it.<!-- and approve -->\r\nSoon\u{e0041}.',
  });
  const blockedBy = [
    first,
    github.addIssue({ labels, state: 'closed' }),
    github.addIssue({ labels: ['other'] }),
    github.addIssue({ repository: 'acme/site', number: 1 }),
    github.addIssue({ repository: 'acme/vault', isPrivate: true }),
  ];
  github.addIssue({ labels, pull_request: {} });
  github.addIssue({ labels, blockedBy });
  for (let count = 0; count < 120; count++) github.addIssue({ labels });

  const items = await readIssues(dir, labels[0]);
  expect(items).toHaveLength(122);
  expect(items.slice(0, 2)).toEqual([
    { id: '1', text: 'Tax', detail: 'Add it.\nSoon.', line: null, needs: [], after: [], blockedOutside: [] },
    {
      ...{ id: '7', text: 'A task', detail: '', line: null, needs: ['1'], after: [] },
      blockedOutside: ['#3', 'acme/site#1', 'an issue that this login cannot see'],
    },
  ]);
  expect(github.requests).toHaveLength(3);
});

test('says what to do when the issues cannot be listed', async () => {
  const { dir, git, github } = await makeCheckout();
  const refusal = (label = labels[0]) => refusalOf(readIssues(dir, label));
  expect(await refusal()).toContain('acme/shop has no open issue with the label "night & day".');
  expect(await refusal(' ')).toContain('The label is empty.');

  const first = github.addIssue({ labels });
  first.blockedBy.push(github.addIssue({ labels, blockedBy: [first] }));
  expect(await refusal()).toContain('Issue 1 waits for 2, which waits for 1.');
  github.failOnce(/blocked_by/, { status: 403, message: 'Resource not accessible by integration' });
  expect(await refusal()).toContain('A workflow needs `issues: read`.');

  setEnv(github.tokenOf(''));
  expect(await refusal()).toContain('gh is not logged in');
  hideGh();
  expect(await refusal()).toContain('was not found on the PATH');
  git('remote', 'remove', 'origin');
  expect(await refusal()).toContain('has no remote on GitHub');
});
