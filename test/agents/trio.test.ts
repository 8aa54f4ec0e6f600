import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { rigAgents } from './rig.ts';

const ROLES = ['scout', 'lead', 'builder', 'evaluator'];
const GIT = 'git -c user.name=Test -c user.email=test@example.com';
const PLAN = ['```yaml', 'slices:', '  - id: work', '    writes: [work.txt]', '    status: planned', '```'];
const RETIREMENT = 'loop: iteration 1 — SHIP';

const put = (name, ...lines) =>
  `printf '%s\\n' ${lines.map((line) => `'${line}'`).join(' ')} >> loop/${name}`;

/** By the title of each brief: the shell line that the role runs, and the commit that it asks for if that fails. */
function turnFor(body) {
  const bound = (key) => new RegExp(`${key}: [\\w-]+`).exec(body)?.[0];
  const turns = {
    '# Lead: plan': [`${put('PLAN.md', ...PLAN)} && ${put('BUILDER_TASK.md', 'DELEGATE: YES')}`],
    '# Builder,': [
      `echo done > work.txt && ${GIT} add work.txt && ${GIT} commit -qm 'slice(work): write it'`,
      'slice(work): write it',
    ],
    '# Lead: review': [`${put('REPORT.md', '# Report')} && ${put('LOG.md', '- iter 1 | lead | reviewed')}`],
    '# Evaluator,': [
      `grep -q done work.txt && ${put('VERDICT.md', 'VERDICT: SHIP', bound('attempt'), bound('evaluated'), '- work.txt: PASS — grep finds done')}`,
    ],
    '# Evaluator: retire': [
      `${put('VERDICT.md', /commit: [0-9a-f]{40}/.exec(body)?.[0])} && ${GIT} add loop && ${GIT} commit -qm '${RETIREMENT}'`,
      RETIREMENT,
    ],
  };
  return Object.entries(turns).find(([title]) => body.includes(title))?.[1] ?? [];
}

function answer({ body }) {
  const [line, commit] = turnFor(body);
  if (!line || body.includes('ending-0')) return { text: 'Done.' };
  if (/ending-\d/.test(body))
    return { text: commit ? `Git refused.\nCOMMIT: ${commit}` : `BLOCKED: ${line} failed` };
  return { shell: `${line}; echo ending-$?` };
}

test.each([
  ['claude', 0, []],
  // Its own sandbox keeps it from git.
  ['codex', 2, ['--no-sandbox']],
])(
  'with %s in every seat an iteration ships, and the supervisor has to make %i of its commits',
  async (agent, made, flags) => {
    const { env } = await rigAgents(answer);
    const project = makeProject({ env });
    const seating = ROLES.flatMap((role) => ['--agent', `${role}=${agent}:mock-${role}`]);
    const { exitCode, stdout } = await project.run('--protocol', 'trio', ...seating, ...flags);

    expect({ exitCode, stdout }).toMatchObject({ exitCode: 0 });
    expect(project.git('log', '--format=%s').split('\n')).toEqual([
      RETIREMENT,
      'slice(work): write it',
      'Start',
    ]);
    expect(project.git('show', 'HEAD:work.txt')).toBe('done');
    expect(project.git('log').match(/Enbanc-Step/g) ?? []).toHaveLength(made);
  },
);
