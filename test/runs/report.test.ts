import { marked } from 'marked';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

test('the receipt says what was asked, judged, run and overridden, and claims no more', async () => {
  const project = makeProject({
    cast: {
      adversarial: (turn) => turn.verdict(0.4, { findings: [{ text: 'Slow on big input', blocking: true }] }),
    },
  });
  await project.run('--check', 'test -f README.md', '--pause-on', 'dissent', '--agent', 'standard=cast:wise');
  await project.enbanc('override', 'pass', '--reason', 'Inputs are small');
  await project.enbanc('resume');
  project.git('add', '--all');

  const { stdout } = await project.enbanc('report');
  for (const fact of [
    '## Enbanc receipt: overridden',
    'Write the work down',
    `Judged tree \`${project.git('write-tree')}\``,
    'Approved by standard; refused by adversarial',
    '| standard | cast, asked for wise | 1 |',
    '| test -f README.md | green |',
    '| green | pass 0.90 | fail 0.40 | 0.65 | 0.50 | passed by override: Inputs are small |',
    'Blocking: Slow on big input',
    'overrode iteration 1 to pass: Inputs are small',
    'cost unknown',
  ]) {
    expect(stdout).toContain(fact);
  }
  expect(stdout).not.toMatch(/\bcorrect\b|have changed since/);

  project.write({ 'work.txt': 'a typo mended' });
  expect((await project.enbanc('report')).stdout).toContain(
    '**The files have changed since they were judged:** work.txt',
  );
  expect(await project.json('report')).toMatchObject({ outcome: 'overridden', changed_since: ['work.txt'] });
});

test('agent text can neither break a table nor add markup', async () => {
  const project = makeProject({
    cast: {
      adversarial: (turn) => {
        const text =
          '# a | b \\| c\n\n| x |\n<img src=x> <!-- [link](http://example.com) www.example.com **bold** `code` ~~no~~ @someone #12 &lt; \\';
        return turn.verdict(0.4, { findings: [{ text, blocking: true, file: '<b>|</b>' }] });
      },
    },
  });
  await project.enbanc('run', 'A task with ``` and\n# a heading <script>', '--max-iterations', '1');

  const { stdout } = await project.enbanc('report');
  const html = marked.parse(stdout);
  const tags = new Set([...html.matchAll(/<([a-z0-9!]+)/g)].map(([, tag]) => tag));
  expect([...tags].sort()).toEqual([
    'code',
    'em',
    'h2',
    'h3',
    'li',
    'p',
    'pre',
    'table',
    'tbody',
    'td',
    'th',
    'thead',
    'tr',
    'ul',
  ]);
  const findings = marked.lexer(stdout).find((token) => token.header?.[0].text === 'Id');
  expect(findings.rows).toHaveLength(1);
  expect(findings.rows[0].at(-1).text).toBe('adversarial in 1');
  expect(html).toContain('**bold** `code`');
  expect(stdout).not.toMatch(/@someone|#12/);
});
