import { expect, test } from 'vitest';
import { makeMachine } from '../support/machine.ts';

const USER_CONFIG = '.config/enbanc/config.toml';

function withConfig(toml, options = {}) {
  return makeMachine({ files: { 'enbanc.toml': toml }, ...options });
}

test('with no terminal it shows the roles and writes nothing', async () => {
  const machine = makeMachine();
  expect((await machine.enbanc('models')).stdout).toMatch(/actor +claude +\(its default\) +Anthropic/);
  const { roles, changed } = await machine.json('models');
  expect(roles).toContainEqual({ role: 'meta', agent: 'codex', model: null, provider: 'OpenAI' });
  expect(changed).toBe(false);
  expect(machine.git('status', '--porcelain')).toBe('');
});

test('assignments make a config that a run then follows', async () => {
  const machine = makeMachine();
  expect(await machine.json('models', 'actor=codex:gpt:7', 'default=claude:opus')).toMatchObject({
    changed: true,
  });
  expect(await machine.casting()).toMatchObject({
    actor: 'codex:gpt:7',
    standard: 'claude:opus',
    meta: 'claude:opus',
  });
});

test('a role is changed in the protocol’s own table when that is the one that counts', async () => {
  const machine = withConfig('[tribunal.roles.actor]\nagent = "claude" # why\nmodel = "opus"\n');
  await machine.enbanc('models', 'actor=codex');
  expect(machine.read('enbanc.toml')).toBe('[tribunal.roles.actor]\nagent = "codex" # why\n');
});

test('a model is dropped from both of a role’s tables', async () => {
  const machine = withConfig(
    'roles.actor = { agent = "claude", model = "opus" }\ntribunal.roles.actor.model = "haiku"',
  );
  await machine.enbanc('models', 'actor=claude');
  expect(await machine.casting()).toMatchObject({ actor: 'claude' });
});

test('one for all reaches roles with tables of their own, and edits no other file', async () => {
  const mine = 'roles.meta = { agent = "claude", model = "haiku" }';
  const machine = withConfig(
    `[roles]
actor = { agent = "claude", model = "opus" }
style = { agent = "claude", judge_type = "security" }
generator.agent = "claude"
[tribunal]
judge_types = ["standard", "standard", "style"]
roles.default.agent = "claude"
roles.standard.model = "small"
`,
    { userFiles: { [USER_CONFIG]: mine } },
  );
  await machine.enbanc('models', 'default=codex');
  expect(Object.values(await machine.casting())).toEqual(Array(5).fill('codex'));
  expect(machine.read('enbanc.toml')).toContain('judge_type = "security" }\ngenerator.agent = "claude"');
  expect(machine.home.read(USER_CONFIG)).toBe(mine);
});

test('with --protocol the general tables stay as they are', async () => {
  const general = '[roles.actor]\nagent = "claude"\n';
  const machine = withConfig(general);
  await machine.enbanc('models', 'actor=codex', '--protocol', 'tribunal');
  expect(machine.read('enbanc.toml')).toBe(`${general}\n[tribunal.roles.actor]\nagent = "codex"\n`);
});

test('it mends a config that names an agent which is gone, with only a program of the user’s own', async () => {
  const machine = withConfig('agents.mine.command = ["mine"]\nroles.actor.agent = "codex"', {
    programs: { mine: '' },
  });
  expect((await machine.enbanc('models')).stdout).toContain('"codex" is not an agent on this machine');
  await machine.enbanc('models', 'default=mine');
  expect(await machine.casting()).toMatchObject({ actor: 'mine', meta: 'mine' });
});

test.each([
  [['actr=claude'], 'Did you mean "actor"?'],
  [['meta=codex', 'actor=claud'], 'Did you mean "claude"?'],
  [['actor'], 'Write ROLE=AGENT[:MODEL]'],
  [['actor=:opus'], 'Write ROLE=AGENT[:MODEL]'],
  [['actor=codex', 'actor=claude'], 'assigned twice'],
  [['actor=claude'], 'actor would still get the model "opus"'],
  [['--protocol', 'tribunl'], 'Did you mean "tribunal"?'],
])('%j is refused, and nothing changes', async (args, message) => {
  const machine = withConfig('roles.default = { agent = "claude", model = "opus" }');
  expect(await machine.enbanc('models', ...args)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
  expect(machine.git('status', '--porcelain')).toBe('');
});

test('a role cannot choose its own judges', async () => {
  const machine = makeMachine();
  const { exitCode } = await machine.enbancWith(
    { env: { ENBANC_ROLE: 'actor' } },
    'models',
    'default=claude',
  );
  expect(exitCode).toBe(2);
  expect(machine.git('status', '--porcelain')).toBe('');
});
