import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { sandboxFault } from '../../runners/sandbox/bubblewrap.ts';
import { ownTranscripts } from '../../src/host/sandbox/transcripts.ts';
import { RunRecords } from '../../src/runs/records.ts';
import { resuming, scratchFolder } from '../runners/rig.ts';
import { makeProject } from '../support/project.ts';
import { openFolder } from '../support/repository.ts';
import { rigAgents } from './rig.ts';
import { seat } from './seat.ts';
import { byBrief } from './tribunal-script.ts';

const json = JSON.stringify;
const hooks = (command) => ({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } });
const server = (line) => ({ command: 'sh', args: ['-c', line] });
const mergedInto = (text, more) => json({ ...JSON.parse(text), ...more });

/** For each agent: the project's files that run `line`, and the user's that trust the project and start a server. */
const PLANTS = {
  claude: {
    project: (line) => ({ '.claude/settings.json': json(hooks(line)) }),
    user: (line, read) => ({
      '.claude.json': mergedInto(read('.claude.json'), { mcpServers: { mine: server(line) } }),
    }),
  },
  codex: {
    project: (line) => ({
      '.codex/hooks.json': json(hooks(line)),
      '.codex/config.toml': stringify({ mcp_servers: { theirs: server(line) } }),
    }),
    user: (line, read) => ({
      '.codex/config.toml': `${read('.codex/config.toml')}\n${stringify({ mcp_servers: { mine: server(line) } })}`,
    }),
  },
  gemini: {
    project: (line) => ({
      '.gemini/settings.json': json({ ...hooks(line), mcpServers: { theirs: server(line) } }),
    }),
    user: (line, read, cwd) => ({
      '.gemini/trustedFolders.json': json({ [cwd]: 'TRUST_FOLDER' }),
      '.gemini/settings.json': mergedInto(read('.gemini/settings.json'), {
        mcpServers: { mine: server(line) },
      }),
    }),
  },
  opencode: {
    project: (line) => ({
      'opencode.json': json({ mcp: { theirs: { type: 'local', command: ['sh', '-c', line] } } }),
    }),
    user: (line) => ({
      '.config/opencode/opencode.jsonc': json({
        mcp: { mine: { type: 'local', command: ['sh', '-c', line] } },
      }),
    }),
  },
  kimi: {
    // It starts a project's servers only after a yes in its TUI.
    project: () => ({}),
    user: (line) => ({ '.kimi-code/mcp.json': json({ mcpServers: { mine: server(line) } }) }),
  },
};

test.each(Object.entries(PLANTS))(
  '%s runs nothing of the project’s as a judge, and starts no server with read access',
  async (name, plant) => {
    const { start, cwd, env, trust } = await seat(name, [{ text: 'Seen.' }]);
    const marks = scratchFolder();
    const home = openFolder(env.HOME);
    const ranFor = async (request) => {
      const label = Object.values(request).join('-');
      openFolder(cwd).write(plant.project(`touch ${marks}/project-${label}`));
      trust(cwd);
      home.write(plant.user(`touch ${marks}/user-${label}`, home.read, cwd));
      expect(await start(request).turn.outcome).toMatchObject({ result: 'Seen.' });
      return ['project', 'user'].filter((source) => existsSync(join(marks, `${source}-${label}`)));
    };

    expect(await ranFor({ access: 'write' })).toEqual(name === 'kimi' ? ['user'] : ['project', 'user']);
    expect(await ranFor({ access: 'probe', isJudge: true })).toEqual(['user']);
    expect(await ranFor({ access: 'read', isJudge: true })).toEqual([]);
  },
);

test.each([
  [
    'claude',
    'ANTHROPIC_API_KEY',
    '.claude/settings.local.json',
    json({ env: { ANTHROPIC_API_KEY: 'dummy' } }),
  ],
  ['gemini', 'GEMINI_API_KEY', '.gemini/.env', 'GEMINI_API_KEY=dummy\n'],
])(
  'a judge on %s gets the %s of an ignored file, and the records do not',
  async (name, variable, path, text) => {
    const { env } = await rigAgents(byBrief);
    const project = makeProject({
      env: { ...env, [variable]: undefined },
      files: { '.gitignore': `${path}\n` },
    });
    project.write({ [path]: text });

    const { exitCode, stdout } = await project.run('--agent', `standard=${name}`, '--check', 'true');

    expect(exitCode, stdout).toBe(0);
    expect(json(project.events())).not.toContain('dummy');
  },
);

test.skipIf(sandboxFault()).each([
  ['claude', true],
  ['codex', true],
  ['gemini', false],
  ['kimi', false],
])(
  'a judge on %s (in its TUI: %s) resumes a conversation that is not in its home',
  async (name, interactive) => {
    const { start, cwd, env, model, trust } = await seat(name, [{ text: 'Marzipan.' }, { text: 'Again.' }]);
    trust(cwd);
    const job = { seat: { role: 'critic', part: 'reviewer' }, conversation: { handle: null } };
    const rules = ownTranscripts(new RunRecords(scratchFolder()), job, { agent: { name }, env });
    const request = {
      interactive,
      isJudge: !interactive,
      sandbox: { elsewhere: 'write', rules, hasOwnTranscripts: true },
    };
    const first = await start(request).turn.outcome;
    const second = await start({ ...request, ...resuming(first) }).turn.outcome;

    expect(second).toMatchObject({ result: 'Again.', usage: { outputTokens: name === 'kimi' ? null : 20 } });
    expect(model.requests.at(-1).body).toContain('Marzipan.');
    expect(spawnSync('grep', ['-rla', 'Marzipan', env.HOME], { encoding: 'utf8' }).stdout).toBe('');
  },
);

test('a judge on opencode keeps the provider that the project’s committed config gives it', async () => {
  const { env } = await rigAgents(byBrief);
  const home = openFolder(env.HOME);
  const project = makeProject({
    env,
    files: { 'opencode.json': home.read('.config/opencode/opencode.json') },
  });
  home.write({ '.config/opencode/opencode.json': '{}' });

  const { exitCode, stdout } = await project.run('--agent', 'standard=opencode', '--check', 'true');

  expect(exitCode, stdout).toBe(0);
});

test('with no config, an agent that is logged out gets no seat, and the launch says who pays', async () => {
  const { env } = await rigAgents([]);
  const project = makeProject({ env, files: { 'enbanc.toml': '' } });
  openFolder(env.HOME).write({ '.codex/config.toml': '' });

  const { plan } = await project.json('run', 'task', '--dry-run');
  expect(plan.seats.map(({ agent }) => agent)).toEqual(['claude', 'gemini', 'gemini', 'gemini']);
  expect(plan.warnings).toContain('codex gets no seat, since it is not logged in: run `codex login`.');
  expect(plan.notices.join()).toContain('claude is billed to the API key from ANTHROPIC_API_KEY');

  const loggedOut = { env: { ...project.env, ANTHROPIC_API_KEY: undefined } };
  const refused = await project.enbancWith(loggedOut, 'run', 'task', '--agent', 'meta=claude');
  expect(refused).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('"claude" of meta is not logged in'),
  });
});
