import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Adapter, Invocation, Place, Readiness, TurnSetup } from '../adapter.ts';
import { option } from '../arguments.ts';
import { linkEntries, linkedHome, removeLinkedHome } from '../linked-home.ts';
import { readSettings } from '../settings-files.ts';
import { kimiFiles, kimiHome } from './files.ts';
import readerProfile from './reader.md';
import { KimiStream } from './stream.ts';

/** Headless, it approves every tool that it has. */
const UNCONFINED = 'any file, shell, network; not sandboxed';

export const kimi: Adapter = {
  name: 'kimi',
  vendor: 'Moonshot AI',
  family: 'Kimi',
  program: 'kimi',
  verified: true,
  install: 'npm install -g @moonshot-ai/kimi-code',
  login: 'run `kimi` and type /login',
  keyVariable: 'KIMI_MODEL_API_KEY',
  files: kimiFiles,
  variables: () => ['KIMI_*'],
  examine,
  reports: 'nothing',
  models: [],
  powers: {
    read: 'reads and searches; no shell',
    probe: UNCONFINED,
    write: UNCONFINED,
    full: 'full access: any file, shell, network',
  },
  sandboxedPowers: {
    probe: 'edits, shell; sandboxed',
    write: 'edits, shell; sandboxed',
    full: 'full access: shell, network, most files',
  },
  cumulative: [],
  unknownConversation: /session\b.*not found/i,
  mostRetries: 5,
  promptIsArgument: true,
  invoke,
  createDecoder: () => new KimiStream(),
};

function invoke(setup: TurnSetup): Invocation {
  const { model, grant, resume, prompt, briefFolder, write } = setup;
  // A session keeps the profile that it began with, and the flag cannot go with `--session`.
  const profile = grant === 'read' && !resume ? write('reader.md', readerProfile) : null;
  return {
    args: [
      ...['--output-format', 'stream-json'],
      ...option('--model', model),
      ...option('--session', resume),
      ...option('--agent-file', profile),
      ...option('--add-dir', briefFolder),
      `--prompt=${prompt}`,
    ],
    stdin: '',
    env: grant === 'read' || setup.isJudge ? { KIMI_CODE_HOME: homeWithoutServers(setup) } : undefined,
  };
}

/** It has no flag for MCP servers, and starts them also for a profile that has none of their tools. */
function homeWithoutServers({ env, folder, grant }: TurnSetup): string {
  const own = kimiHome(env);
  // Conversations must outlast the turn.
  mkdirSync(join(own, 'sessions'), { recursive: true, mode: 0o700 });
  appendFileSync(join(own, 'session_index.jsonl'), '');
  removeLinkedHome(folder);
  // The project's servers start only in a folder that is listed as trusted.
  linkEntries(own, linkedHome(folder), [
    'workspace-trust',
    ...(grant === 'read' ? ['mcp.json', 'plugins'] : []),
  ]);
  return linkedHome(folder);
}

/** Logging in writes a provider into its config. */
async function examine({ env }: Place): Promise<Readiness> {
  if (env.KIMI_MODEL_NAME) return { billing: 'the API key from KIMI_MODEL_API_KEY' };
  const config = readSettings(join(kimiHome(env), 'config.toml'));
  return { billing: null, isLoggedOut: !config?.includes('providers') };
}
