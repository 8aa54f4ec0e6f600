import { join } from 'node:path';
import { parseEnv } from 'node:util';
import * as z from 'zod';
import type { ProjectLogin } from '../../contract.ts';
import type { Place, Readiness } from '../adapter.ts';
import { foldersUpFrom, parseJsonc, readSettings } from '../settings-files.ts';
import { pickVariables } from '../variables.ts';
import { userHome } from './files.ts';

/** In each folder, Gemini CLI takes the first of these that it finds. */
const ENV_FILES = ['.gemini/.env', '.env'];
/** No address is among them, so a project cannot have the user's key sent elsewhere. */
const LOGIN_VARIABLES = ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_CLOUD_*', 'GOOGLE_GENAI_USE_*'];
const SYSTEM_FOLDERS = ['/etc/gemini-cli', '/Library/Application Support/GeminiCli'];

const settingsSchema = z.object({ security: z.object({ auth: z.object({ selectedType: z.string() }) }) });

const BILLING: Record<string, string> = {
  'oauth-personal': 'your Google account’s plan, so its dollars are list prices and no charge',
  'gemini-api-key': 'your Gemini API key',
  'vertex-ai': 'your Google Cloud project',
};

export const geminiProjectLogin = { files: ENV_FILES, pick: pickLogin };

function pickLogin(read: (path: string) => string | null): ProjectLogin {
  const text = ENV_FILES.map(read).find((found) => found !== null) ?? '';
  // As in Gemini CLI itself, a variable that is already set wins over the file.
  const unset = Object.entries(parseEnv(text) as Record<string, string>).filter(
    ([name]) => !process.env[name],
  );
  return { env: pickVariables(Object.fromEntries(unset), LOGIN_VARIABLES), settings: {} };
}

/** It has no command for this, and may keep a login in a keyring. So only one that was never set up is logged out. */
export async function examineGemini({ cwd, env }: Place): Promise<Readiness> {
  const folders = [...foldersUpFrom(cwd), userHome(env)];
  const settingsFiles = [
    ...[env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ?? [], env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH ?? []].flat(),
    ...SYSTEM_FOLDERS.flatMap((folder) =>
      ['settings.json', 'system-defaults.json'].map((name) => join(folder, name)),
    ),
    ...[cwd, userHome(env)].map((folder) => join(folder, '.gemini/settings.json')),
  ];
  const [chosen] = settingsFiles.flatMap(
    (path) => settingsSchema.safeParse(parseJsonc(readSettings(path))).data?.security.auth.selectedType ?? [],
  );
  if (chosen) return { billing: BILLING[chosen] ?? null };

  const fromFiles = folders.flatMap((folder) =>
    ENV_FILES.map((name) => parseEnv(readSettings(join(folder, name)) ?? '')),
  );
  const names = [env, ...fromFiles].flatMap((variables) => Object.keys(variables));
  if (names.includes('GEMINI_API_KEY')) return { billing: 'the API key from GEMINI_API_KEY' };
  return {
    billing: null,
    isLoggedOut: !names.some((name) => /^(GOOGLE_GE|GEMINI_CLI_USE_|CLOUD_SHELL)/.test(name)),
  };
}
