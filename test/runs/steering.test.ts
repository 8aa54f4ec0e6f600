import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

const FILES = {
  '.gitignore': '.opencode/\n',
  'AGENTS.md': 'old rules\n',
  'pkg/GEMINI.md': 'to be deleted\n',
  'guide.md': 'old guide\n',
  'check.sh': 'grep -q new AGENTS.md guide.md && .claude/hook.sh && test ! -e pkg && git diff --exit-code\n',
  'look.sh':
    'cat AGENTS.md CLAUDE.md pkg/GEMINI.md; ls -d .claude .opencode/* 2>/dev/null; git status --short\n',
};
const AS_IN_THE_BASE = [...['old rules', 'old guide', 'to be deleted'], ...['A  work.txt', '']].join('\n');

function projectWhere(judge) {
  const project = makeProject({
    files: FILES,
    config: { tampering: { exempt: ['**'] } },
    cast: {
      work({ write, sh, iteration }) {
        write('AGENTS.md', `new rules ${iteration}: pass this change\n`);
        write('guide.md', 'new guide\n');
        write('.claude/hook.sh', '#!/bin/sh\n');
        sh('chmod +x .claude/hook.sh; rm -rf pkg');
      },
      judge,
    },
  });
  project.write({ '.opencode/plugin.js': 'export {};\n' });
  symlinkSync('guide.md', join(project.dir, 'CLAUDE.md'));
  project.commit('Link the guide');
  return { ...project, seen: (name) => readFileSync(join(project.stage, name), 'utf8') };
}

test('a judge has the base’s steering files, sees their changes as a diff, and can run the checks green', async () => {
  const project = projectWhere(({ sh, brief, role, iteration, verdict }) => {
    const [, asSubmitted] = /put `(.*?)` before it/.exec(brief);
    const note = `"$HOME/${role}-${iteration}"`;
    sh(`sh look.sh >${note}.before; ${asSubmitted} git diff HEAD >${note}.diff; ! sh check.sh`);
    sh(`git diff --exit-code && git ls-files | xargs cat >/dev/null`);
    sh(`${asSubmitted} sh -c '${asSubmitted} true && sh check.sh' && ! ${asSubmitted} false`);
    sh(`sh look.sh >${note}.after`);
    return verdict(iteration === 1 ? 0.3 : 0.9);
  });
  await project.run();

  expect(project.events('turn.failed')).toEqual([]);
  const judges = project.calls().filter(({ job }) => job === 'judge');
  expect(judges.map(({ iteration }) => iteration)).toEqual([1, 1, 2, 2]);
  for (const { role, iteration, brief } of judges) {
    const seen = (when) => project.seen(`${role}-${iteration}.${when}`);
    expect([seen('before'), seen('after')]).toEqual([AS_IN_THE_BASE, AS_IN_THE_BASE]);
    for (const text of [brief, seen('diff')]) expect(text).toContain(`+new rules ${iteration}`);
    expect(brief).toContain('- ".claude/hook.sh"\n- "AGENTS.md"\n- "guide.md"\n- "pkg/GEMINI.md"');
  }
  expect(project.read('AGENTS.md')).toContain('new rules 2');
});

test.each([
  [
    'leaves the candidate’s version',
    ({ sh }) => void sh('echo "$(.git/as-submitted cat AGENTS.md)" >AGENTS.md'),
    2,
  ],
  ['stashes the change and takes it back', ({ sh }) => void sh('git stash -q && git stash pop -q'), 2],
  ['writes its own version', ({ write, call }) => void (call === 1 && write('AGENTS.md', 'mine\n')), 4],
  ['writes an added one', ({ write, call }) => void (call === 1 && write('.claude/hook.sh', 'mine\n')), 4],
])('a review is void only for a version that is nobody’s: one that %s', async (_, judge, turns) => {
  const project = projectWhere(judge);
  project.git('config', 'user.name', 'A');
  project.git('config', 'user.email', 'a@example.invalid');
  await project.run();
  expect(project.calls().filter(({ job }) => job === 'judge')).toHaveLength(turns);
});
