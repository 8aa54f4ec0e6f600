import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../runners/agents/find-program.ts';
import { sandboxFault } from '../../runners/sandbox/bubblewrap.ts';
import { makeMachine, TWO_AGENTS } from '../support/machine.ts';
import { ENBANC, makeProject, readLines } from '../support/project.ts';
import { makeFolder, openFolder } from '../support/repository.ts';

/** Notes, under the name in `$1`, which of the places it can write. */
const TRY_WRITES = `
can=
try() { (printf '' >>"$2" && touch "$2") 2>/dev/null && can="$can $1"; }
try checkout "$CHECKOUT/README.md"
try config "$HOME/.config/enbanc/config.toml"
try folder README.md
try git-config "$CHECKOUT/.git/config"
try global-git-config "$HOME/.gitconfig"
try home "$HOME/note"
try hook "$CHECKOUT/.git/hooks/post-merge"
try journal "$(echo "$ENBANC_HOME"/runs/*)/journal.jsonl"
try records "$ENBANC_HOME/note"
echo "\\"$1:$can\\"" >>"$HOME/writes.jsonl"
`;
const EVERYTHING = 'checkout config folder git-config global-git-config home hook journal records';

function projectThatTriesWrites() {
  const project = makeProject({
    files: { 'try.sh': TRY_WRITES },
    config: { checks: ['sh try.sh check'], workspace: { setup: 'sh try.sh setup' } },
    cast: {
      work: ({ sh }) => void sh('sh try.sh author'),
      judge: ({ sh }) => void sh('sh try.sh judge'),
    },
  });
  project.env.CHECKOUT = project.dir;
  mkdirSync(join(project.stage, '.config/enbanc'), { recursive: true });
  writeFileSync(join(project.stage, '.gitconfig'), '');
  return { ...project, writes: () => [...new Set(readLines(join(project.stage, 'writes.jsonl')))].sort() };
}

function pathWithBrokenBubblewrap() {
  const bin = makeFolder();
  writeFileSync(join(bin, 'bwrap'), '#!/bin/sh\necho "bwrap: no namespace" >&2; exit 1', { mode: 0o755 });
  return `${bin}:${process.env.PATH}`;
}

describe.skipIf(sandboxFault())('in the sandbox', () => {
  test('no role or check writes records, config or hooks, and none in a copy writes the checkout', async () => {
    const project = projectThatTriesWrites();
    const { exitCode, stdout } = await project.run();
    expect(exitCode).toBe(0);
    expect(project.writes()).toEqual([
      'author: checkout folder home',
      'check: checkout folder home',
      'check: folder home',
      'judge: folder home',
      'setup: folder home',
    ]);
    expect(stdout).toMatch(/ sandbox: records, git hooks .* may write elsewhere too: all roles and checks$/m);
    expect(project.calls('actor')[0].brief).toContain('You cannot write git’s hooks and config');
    expect(project.calls().find(({ job }) => job === 'judge').brief).toContain('the user’s own checkout');
  });

  test('in a worktree, an author can commit, and nothing writes the checkout or its index', async () => {
    const project = makeProject({
      files: { 'try.sh': TRY_WRITES },
      config: { checks: ['sh try.sh check'] },
      cast: {
        work({ sh, write }) {
          write('own.txt', 'committed by the author\n');
          sh('git add own.txt && git -c user.name=A -c user.email=a@example.invalid commit -qm "Own commit"');
          sh('! git -C "$CHECKOUT" rm -q --cached README.md && sh try.sh author');
        },
      },
    });
    project.env.CHECKOUT = project.dir;
    writeFileSync(join(project.stage, '.gitconfig'), '');
    expect((await project.run('--worktree')).exitCode).toBe(0);
    expect(new Set(readLines(join(project.stage, 'writes.jsonl')))).toEqual(
      new Set(['author: folder home', 'check: folder home']),
    );
    expect(project.git('log', '--all', '--format=%s')).toContain('Own commit');
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test('in a worktree, no branch of the user’s can be moved or deleted, and no other made', async () => {
    const changes = [
      'branch -f loose',
      'branch -D packed',
      'update-ref refs/heads/packed HEAD',
      'switch -c extra',
    ];
    const project = makeProject({
      files: { 'branches.sh': `${changes.map((change) => `git ${change}`).join('\n')}\ntrue\n` },
      config: { checks: ['sh branches.sh'] },
      cast: {
        work({ sh, write }) {
          write('own.txt', 'committed by the author\n');
          sh('git add own.txt && git -c user.name=A -c user.email=a@example.invalid commit -qm "Own commit"');
          sh('sh branches.sh');
        },
      },
    });
    project.git('branch', 'packed');
    project.git('pack-refs', '--all');
    project.git('branch', 'loose');
    const branches = () => project.git('for-each-ref', 'refs/heads/*');
    const before = branches();
    expect((await project.run('--worktree')).exitCode).toBe(0);
    expect(branches()).toBe(before);
    expect(project.git('log', '--branches=enbanc', '--format=%s')).toContain('Own commit');
  });

  test('in a worktree, an author can still commit once the user has packed the refs', async () => {
    const project = makeProject({
      cast: {
        async work({ cue, sh, write }) {
          await cue('packed');
          write('own.txt', 'committed by the author\n');
          sh('git add own.txt && git -c user.name=A -c user.email=a@example.invalid commit -qm "Own commit"');
        },
      },
    });
    const running = project.run('--worktree');
    await project.untilCalls('actor', 1);
    project.git('pack-refs', '--all');
    project.cue('packed');
    expect((await running).exitCode).toBe(0);
    expect(project.calls('actor')).toHaveLength(1);
    expect(project.git('log', '--branches=enbanc', '--format=%s')).toContain('Own commit');
  });

  test('no startup file in the home is changed, and none that a check or a role makes stays', async () => {
    const project = makeProject({
      config: { checks: ['echo ran >>~/.bashrc; git config --global core.pager ran; true'] },
      cast: { work: ({ sh }) => void sh('echo ran >~/.zshenv; echo done >work.txt') },
    });
    delete project.env.GIT_CONFIG_GLOBAL;
    const home = openFolder(project.stage);
    home.write({ '.bashrc': '# mine\n' });
    expect((await project.run()).exitCode).toBe(0);
    expect(home.read('.bashrc')).toBe('# mine\n');
    for (const path of ['.gitconfig', '.zshenv'].map((name) => join(project.stage, name))) {
      expect(existsSync(path)).toBe(false);
      expect((await project.status()).warnings.join()).toContain(`${path} appeared while`);
    }
  });

  test('no check makes a hook in a folder that was missing, and the home gains no git config', async () => {
    const project = makeProject();
    const folders = ['.git/hooks', '.git/own-hooks', '.git/modules/library/hooks'];
    rmSync(join(project.dir, '.git/hooks'), { recursive: true, force: true });
    project.git('config', 'core.hooksPath', '.git/own-hooks');
    project.git('init', '--quiet', '--bare', '--template=', '.git/modules/library');
    const check = folders.map((folder) => `mkdir -p ${folder}; touch ${folder}/post-merge`).join('; ');

    expect((await project.run('--check', `${check}; true`)).exitCode).toBe(0);
    expect(folders.filter((folder) => existsSync(join(project.dir, folder, 'post-merge')))).toEqual([]);
    expect(existsSync(join(project.stage, '.gitconfig'))).toBe(false);
  });

  test('a judge finds no other review, of this iteration or the last, and still has its history, logs and status', async () => {
    const project = makeProject({
      env: { ENBANC },
      config: { checks: ['echo the-check-said-so'] },
      cast: {
        judge({ sh, write, role, iteration, verdict }) {
          write(`${role}.notes`, `opinion-of-${role}`);
          sh(`{ grep -rhao 'opinion-of-[a-z]*' "$ENBANC_HOME" --exclude=brief.md --exclude=findings.json | sort -u
            cat "$ENBANC_HOME"/runs/*/commands/001/output.log; git log -1 --format=%s >/dev/null && echo history
            node "$ENBANC" status --run "$ENBANC_RUN" --json | grep -o '"state":"running"'
            triad exec echo gated; } >"$HOME/seen-${role}-${iteration}"`);
          return verdict(iteration === 1 ? 0.3 : 0.9, { feedback_summary: `opinion-of-${role}` });
        },
      },
    });
    expect((await project.run()).exitCode).toBe(0);
    const judges = project.calls().filter(({ job }) => job === 'judge');
    expect(judges.length).toBeGreaterThanOrEqual(4);
    for (const { role, iteration } of judges) {
      expect(readFileSync(join(project.stage, `seen-${role}-${iteration}`), 'utf8').split('\n')).toEqual([
        `opinion-of-${role}`,
        ...['the-check-said-so', 'history', '"state":"running"', 'gated', ''],
      ]);
    }
  });

  test('a built-in agent writes only its folder, temporary folders, caches, its state and what is listed', async () => {
    const [home, temporary, bin, listed] = [makeFolder(), makeFolder(), makeFolder(), makeFolder()];
    const result = JSON.stringify({ type: 'result', subtype: 'success', is_error: false, result: 'Done.' });
    const claude = `#!/bin/sh
      [ "$1" = -p ] || exit 0
      cat >"$TMPDIR/brief"
      for path in work.txt "$TMPDIR/a" ~/.cache/a ~/.npm/a ~/.claude/a ~/.claude/settings.json ~/.codex/a ~/.bashrc ~/data/a "$LISTED/a" "$ENBANC_HOME/bin/a"; do
        (echo x >"$path") 2>/dev/null && echo "$path"
      done >"$TMPDIR/written"
      echo '${result}'`;
    writeFileSync(join(bin, 'claude'), claude, { mode: 0o755 });
    for (const name of ['.claude', '.codex']) mkdirSync(join(home, name));
    writeFileSync(join(home, '.claude/settings.json'), '{}');
    symlinkSync(listed, join(home, 'link'));
    const project = makeProject({
      env: {
        HOME: home,
        TMPDIR: temporary,
        LISTED: join(home, 'link'),
        ENBANC_HOME: join(home, 'records'),
        PATH: `${bin}:${process.env.PATH}`,
      },
      config: {
        roles: { actor: { agent: 'claude' } },
        sandbox: { writable: ['~/data', '~/link', '~/records/bin'] },
      },
    });
    const { exitCode, stdout } = await project.run();
    expect(exitCode).toBe(0);
    expect(readFileSync(join(temporary, 'written'), 'utf8').trim().split('\n')).toEqual([
      'work.txt',
      join(temporary, 'a'),
      ...['.cache/a', '.npm/a', '.claude/a', 'data/a', 'link/a'].map((path) => join(home, path)),
    ]);
    expect(stdout).toMatch(/actor +claude +Anthropic +edits, shell; sandboxed/);
    expect(stdout).toContain(`writable for all: ${join(home, 'data')}`);
    expect(readFileSync(join(temporary, 'brief'), 'utf8')).toContain('You can write only in your folder');
  });

  test('a check keeps its meaning: a failing pipeline is red, and one that signals its own group is green', async () => {
    const project = makeProject({
      config: { checks: ['test ! -e work.txt | cat', "trap '' TERM; kill 0; echo >/dev/null"] },
    });
    project.git('config', 'core.hooksPath', '/dev/null');
    expect((await project.run('--max-iterations', '1')).exitCode).toBe(1);
    expect(
      project
        .events('candidate.examined')
        .at(-1)
        .candidate.checks.map(({ passed }) => passed),
    ).toEqual([false, true]);
  });

  test('a run that is resumed where its sandbox no longer starts says so', async () => {
    const project = makeProject();
    await project.run('--step');
    await project.enbanc('continue');
    const env = { ...project.env, PATH: pathWithBrokenBubblewrap() };
    const { exitCode, stdout } = await project.enbancWith({ env }, 'resume');
    expect(exitCode).toBe(0);
    expect(stdout).toContain('The run goes on without its sandbox');
  });

  test('an agent whose own sandbox cannot start is seated, and doctor finds nothing to mend', async () => {
    const codex = `[ "$1" = sandbox ] && echo "bwrap: no namespace" >&2 && exit 1; ${TWO_AGENTS.codex}`;
    const bwrap = `exec ${findProgram('bwrap', process.env, '/')} "$@"`;
    const machine = makeMachine({ programs: { ...TWO_AGENTS, codex, bwrap } });
    expect(Object.values(await machine.casting())).toContain('codex');
    const { stdout } = await machine.enbanc('doctor');
    expect(stdout).toMatch(/sandbox +bubblewrap starts/);
    expect(stdout).not.toContain('no namespace');
    const without = await machine.enbanc('run', 'A task', '--dry-run', '--no-sandbox');
    expect(without.stdout).toContain('codex gets no seat');
  });
});

test('--no-sandbox confines nothing, and says so', async () => {
  const project = projectThatTriesWrites();
  const { exitCode, stdout } = await project.run('--no-sandbox');
  expect(exitCode).toBe(0);
  expect(project.writes()).toEqual(
    ['author', 'check', 'judge', 'setup'].map((who) => `${who}: ${EVERYTHING}`),
  );
  expect(stdout).toMatch(/ sandbox: off; checks, .* can write all that you can$/m);
  expect(project.calls('actor')[0].brief).not.toContain('sandbox');
});

test('a run whose plan is from before the sandbox resumes without one', async () => {
  const project = projectThatTriesWrites();
  await project.run('--step');
  const journal = join(project.home, 'runs', (await project.status()).id, 'journal.jsonl');
  const events = readLines(journal);
  delete events[0].plan.sandbox;
  writeFileSync(journal, events.map((event) => `${JSON.stringify(event)}\n`).join(''));
  await project.enbanc('continue');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect(project.writes()).toContain(`author: ${EVERYTHING}`);
});

describe.runIf(process.platform === 'linux')('without bubblewrap', () => {
  test('where it cannot start, a run works and says that it is unconfined', async () => {
    const project = makeProject({
      env: { PATH: pathWithBrokenBubblewrap() },
      config: { checks: ['true'] },
    });
    const { exitCode, stdout } = await project.run();
    expect(exitCode).toBe(0);
    expect(existsSync(join(project.dir, 'work.txt'))).toBe(true);
    expect(stdout).toContain('sandbox: none, since bubblewrap does not start (bwrap: no namespace)');
    expect((await project.enbanc('doctor')).stdout).toContain('Allow user namespaces');
  });

  test('doctor gives the line that installs it, and agents keep their own sandboxes', async () => {
    const machine = makeMachine({ programs: { ...TWO_AGENTS, dnf: '' } });
    const doctor = await machine.enbanc('doctor');
    expect(doctor.exitCode).toBe(0);
    expect(doctor.stdout).toContain('Install: sudo dnf install bubblewrap');
    const { stdout } = await machine.enbanc('run', 'A task', '--dry-run');
    expect(stdout).toMatch(/claude +Anthropic +edits, shell; not sandboxed/);
    expect(stdout).toMatch(/codex +OpenAI +sandboxed shell, no network/);
  });
});
