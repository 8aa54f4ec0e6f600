import { expect, test } from 'vitest';
import { adapterFor } from '../../runners/agents/index.ts';
import { pickVariables } from '../../runners/agents/variables.ts';
import { makeFolder, openFolder } from '../support/repository.ts';

const CODEX_ON_AZURE =
  'model_provider = "azure"\nmodel_providers = { azure.env_key = "MY_KEY", other.env_key = "SECRET" }';

test('an ACP agent needs the variables of the program that it runs', () => {
  expect(adapterFor({ name: 'mine', command: ['gemini', '--acp'], acp: true }).variables({})).toContain(
    'GEMINI_*',
  );
});

test.each([
  ['claude', {}, ['ANTHROPIC_API_KEY']],
  [
    'claude',
    { '.claude/settings.json': '{"env": {"CLAUDE_CODE_USE_BEDROCK": 1}}' },
    ['ANTHROPIC_API_KEY', 'AWS_PROFILE'],
  ],
  ['codex', { '.codex/config.toml': CODEX_ON_AZURE }, ['MY_KEY']],
  ['codex', { '.codex/config.toml': 'not TOML' }, []],
  [
    'opencode',
    { '.config/opencode/opencode.jsonc': '{"apiKey": "{env:MY_KEY}"}' },
    ['ANTHROPIC_API_KEY', 'MY_KEY'],
  ],
])('%s, with the settings %j, needs %j', (name, files, needed) => {
  const home = openFolder(makeFolder());
  home.write(files);
  const env = { HOME: home.dir, ANTHROPIC_API_KEY: 'x', AWS_PROFILE: 'x', MY_KEY: 'x', SECRET: 'x' };

  expect(Object.keys(pickVariables(env, adapterFor({ name }).variables(env)))).toEqual(needed);
});
