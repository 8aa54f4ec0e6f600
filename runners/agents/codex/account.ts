import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { Environment } from '../../contract.ts';
import type { Place, Readiness } from '../adapter.ts';
import { askProgram } from '../ask-program.ts';
import { readSettings } from '../settings-files.ts';
import { readCodexConfig } from './config.ts';
import { codexHome } from './files.ts';
import { sandboxFault } from './sandbox.ts';

/** A provider in the user's config names its own. */
export function codexVariables(env: Environment): string[] {
  const { model_provider: name = '', model_providers: providers } = readCodexConfig(env);
  const { env_key: key = [], env_http_headers: headers = {} } = providers[name] ?? {};
  return [
    'OPENAI_*',
    'CODEX_*',
    ...Object.values(headers),
    ...(name.includes('bedrock') ? ['AWS_*'] : []),
  ].concat(key);
}

export async function examineCodex(place: Place): Promise<Readiness> {
  const [account, fault] = await Promise.all([examineAccount(place), sandboxFault(place)]);
  return { ...account, sandboxFault: fault };
}

/** `codex login status` knows only of a stored login, so it is asked last. */
async function examineAccount(place: Place): Promise<Readiness> {
  const env = { ...parseEnv(readSettings(join(codexHome(place.env), '.env')) ?? ''), ...place.env };
  const {
    profile,
    openai_base_url: gateway,
    model_provider: name = 'openai',
    model_providers: providers,
  } = readCodexConfig(env);
  if (profile) return { billing: `the provider of its profile ${profile}` };
  const provider = providers[name];
  if (provider?.env_key) {
    const { env_key: key } = provider;
    return { billing: `the API key from ${key}, at ${name}`, missingKey: env[key] ? undefined : key };
  }
  if (name !== 'openai' && !provider?.requires_openai_auth) return { billing: `its provider ${name}` };
  if (env.CODEX_API_KEY)
    return { billing: 'the API key from CODEX_API_KEY, even if you have a subscription' };

  const { stdout, stderr } = await askProgram('codex', ['login', 'status'], place);
  const said = stdout + stderr;
  if (/using ChatGPT/i.test(said))
    return { billing: 'your subscription, so its dollars are list prices and no charge' };
  if (/API key/i.test(said)) return { billing: 'the API key that it is logged in with' };
  // A gateway may need no login.
  return { billing: null, isLoggedOut: /^Not logged in/m.test(said) && !gateway && !env.OPENAI_BASE_URL };
}
