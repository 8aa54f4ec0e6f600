import { expect, test } from 'vitest';
import { makeMachine, TWO_AGENTS } from '../support/machine.ts';

const dryRun = (machine, ...flags) => machine.enbanc('run', 'A task', '--dry-run', ...flags);
const claudeThatSays = (status) => ({ ...TWO_AGENTS, claude: `echo '${JSON.stringify(status)}'` });

test('the launch shows every command that the config runs, with nothing hidden by a control code', async () => {
  const toml = `
    workspace.setup = "make deps\\rtrue"
    agents.mine.command = ["mine", "two words"]
    agents.spare.acp = ["mine", "--acp"]
    roles.actor = { agent = "mine", fallback = ["spare"] }`;
  const { stdout } = await dryRun(
    makeMachine({ programs: { ...TWO_AGENTS, mine: '' }, files: { 'enbanc.toml': toml } }),
  );

  expect(stdout).toContain('Set-up runs: make deps\\u{d}true');
  expect(stdout).toContain("mine runs: mine 'two words'");
  expect(stdout).toContain('spare runs: mine --acp');
  expect(stdout).toContain('gated only when the agent asks permission: actor as spare');
});

test('only the user’s own config may take the name of a built-in agent', async () => {
  const toml = 'agents.Claude.command = ["codex"]';
  const refused = await dryRun(makeMachine({ files: { 'enbanc.toml': toml } }));
  const own = await dryRun(makeMachine({ userFiles: { '.config/enbanc/config.toml': toml } }));

  expect(refused).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('takes the name of a built-in agent'),
  });
  expect(own).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('claude runs: codex') });
});

test.each([
  [{ authMethod: 'api_key', apiKeySource: 'ANTHROPIC_API_KEY' }, 'the API key from ANTHROPIC_API_KEY'],
  [{ authMethod: 'claude.ai' }, 'your subscription, so its dollars are list prices'],
  [{ authMethod: 'third_party', apiProvider: 'bedrock' }, 'your bedrock account'],
])('a login of %j is billed to %s', async (status, payer) => {
  const { stdout } = await dryRun(makeMachine({ programs: claudeThatSays({ loggedIn: true, ...status }) }));

  expect(stdout).toContain(`claude is billed to ${payer}`);
});

test.each([
  [
    'is logged out',
    '[ "$1" = login ] && echo "Not logged in" >&2 && exit 1',
    'not logged in: run `codex login`',
  ],
  [
    'has no sandbox',
    '[ "$1" = sandbox ] && echo "bwrap: no namespace" >&2 && exit 1',
    'sandbox does not start here',
  ],
])('a Codex that %s gets no seat by default, and is refused one by name', async (_, script, cause) => {
  const machine = makeMachine({ programs: { ...TWO_AGENTS, codex: `${script}; echo 0.9.1` } });
  const seated = ({ roles }) => [...new Set(roles.map(({ agent }) => agent))];

  expect((await dryRun(machine)).stdout).toMatch(new RegExp(`codex gets no seat.*${cause}`));
  expect(new Set(Object.values(await machine.casting()))).toEqual(new Set(['claude']));
  expect([seated(await machine.json('doctor')), seated(await machine.json('models'))]).toEqual([
    ['claude'],
    ['claude'],
  ]);
  expect(await dryRun(machine, '--agent', 'standard=codex')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(cause),
  });
});

test('when every agent is logged out, the refusal says how to log in', async () => {
  const { claude } = claudeThatSays({ loggedIn: false });

  expect(await dryRun(makeMachine({ programs: { claude } }))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('run `claude` and log in'),
  });
});

test('with a budget, the launch names the roles that it cannot count', async () => {
  const machine = makeMachine({
    programs: { ...TWO_AGENTS, mine: '' },
    files: { 'enbanc.toml': 'agents.mine.command = ["mine"]' },
  });
  const seats = ['standard=codex:gpt-4o', 'adversarial=codex:unheard-of', 'meta=mine'].flatMap((seat) => [
    '--agent',
    seat,
  ]);

  expect((await dryRun(machine, ...seats, '--budget', '5')).stdout.match(/The budget does not.*/g)).toEqual([
    'The budget does not count adversarial on codex, as no list price is known for unheard-of.',
    'The budget does not count meta unless mine writes its cost to ENBANC_USAGE_FILE.',
  ]);
  expect((await dryRun(machine, ...seats)).stdout).not.toContain('The budget');
});

test('a known ACP agent needs no config, and is seated by default only where no built-in one is installed', async () => {
  const beside = makeMachine({ programs: { claude: '', 'cursor-agent': '' } });
  const alone = makeMachine({ programs: { 'cursor-agent': '' } });

  expect((await beside.casting()).standard).toBe('claude');
  expect((await dryRun(beside, '--agent', 'standard=cursor')).stdout).toMatch(/standard +cursor +Cursor/);
  expect((await alone.casting()).standard).toBe('cursor');
});
