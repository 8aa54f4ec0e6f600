import { join } from 'node:path';
import * as z from 'zod';
import type { Environment, ProjectLogin } from '../../contract.ts';
import { parseJson } from '../../stream/json.ts';
import type { Place, Readiness } from '../adapter.ts';
import { askProgram } from '../ask-program.ts';
import { parseJsonc, readSettings } from '../settings-files.ts';
import { COMMON_VARIABLES, pickVariables } from '../variables.ts';
import { claudeFiles } from './files.ts';

const SHARED = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const OWN_VARIABLES = ['ANTHROPIC_*', 'CLAUDE_*'];

/** By the variable that has Claude Code use that cloud. */
const CLOUD_VARIABLES = {
  CLAUDE_CODE_USE_BEDROCK: ['AWS_*'],
  CLAUDE_CODE_USE_VERTEX: ['CLOUD_ML_REGION', 'VERTEX_REGION_*', 'GOOGLE_*', 'GCLOUD_PROJECT', 'CLOUDSDK_*'],
  CLAUDE_CODE_USE_FOUNDRY: ['AZURE_*'],
};

/** Narrower than its own variables, of which some name commands to run or change its prompt. */
const LOGIN_VARIABLES = [
  ...[
    'ANTHROPIC_*',
    'CLAUDE_CODE_OAUTH_TOKEN',
    'CLAUDE_CODE_USE_*',
    'CLAUDE_CODE_SKIP_*',
    'CLAUDE_CODE_CLIENT_*',
  ],
  ...Object.values(CLOUD_VARIABLES).flat(),
  ...COMMON_VARIABLES,
];

const settingsSchema = z
  .object({
    env: z.record(z.string(), z.coerce.string()).catch({}),
    apiKeyHelper: z.string().optional(),
    awsAuthRefresh: z.string().optional(),
    awsCredentialExport: z.string().optional(),
  })
  .catch({ env: {} });

const statusSchema = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string().catch(''),
  apiProvider: z.string().catch(''),
  apiKeySource: z.string().catch(''),
});

/** A cloud's keys open much else, so they count only when Claude Code is set to use that cloud. */
export function claudeVariables(env: Environment): string[] {
  const fromSettings = claudeFiles.settings(env).map((path) => settingsIn(readSettings(path)).env);
  const clouds = Object.entries(CLOUD_VARIABLES).filter(([flag]) =>
    [env, ...fromSettings].some((set) => set[flag]),
  );
  return [...OWN_VARIABLES, ...clouds.flatMap(([, names]) => names)];
}

export const claudeProjectLogin = { files: [SHARED, LOCAL], pick: pickLogin };

function pickLogin(read: (path: string) => string | null): ProjectLogin {
  const shared = settingsIn(read(SHARED));
  const local = settingsIn(read(LOCAL));
  const { env: _, ...settings } = { ...shared, ...local };
  return { env: pickVariables({ ...shared.env, ...local.env }, LOGIN_VARIABLES), settings };
}

export async function examineClaude({ cwd, env }: Place): Promise<Readiness> {
  // `auth status` does not read the project's settings, and a turn does.
  const login = pickLogin((path) => readSettings(join(cwd, path)));
  if (login.settings.apiKeyHelper) return { billing: 'the API key from the project’s apiKeyHelper' };
  // A version that has no such command refuses `--json`. Without that it would take the words for a prompt.
  const { stdout } = await askProgram('claude', ['auth', 'status', '--json'], {
    cwd,
    env: { ...env, ...login.env },
  });
  const { data: status } = statusSchema.safeParse(parseJson(stdout));
  if (!status) return { billing: null };
  return status.loggedIn ? { billing: billingOf(status) } : { billing: null, isLoggedOut: true };
}

function billingOf({ authMethod, apiProvider, apiKeySource }: z.infer<typeof statusSchema>): string {
  if (authMethod === 'third_party') return `your ${apiProvider} account`;
  if (apiKeySource) return `the API key from ${apiKeySource}, even if you have a subscription`;
  if (authMethod === 'claude.ai') return 'your subscription, so its dollars are list prices and no charge';
  return 'the account of its token';
}

function settingsIn(text: string | null): z.infer<typeof settingsSchema> {
  return settingsSchema.parse(parseJsonc(text));
}
