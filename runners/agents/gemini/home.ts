import { randomBytes } from 'node:crypto';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import { GATE_IS_LIVE, HOOK_TIMEOUT_S, quoted } from '../../gate/client.ts';
import type { GateHook, TurnSetup } from '../adapter.ts';
import { linkEntries, linkedHome, removeLinkedHome } from '../linked-home.ts';
import briefCommand from './brief-command.md';
import { userHome } from './files.ts';

/** Where it keeps conversations. They must outlast the turn. */
const LASTING = ['tmp', 'history'];
/** What it looks for in a home beside `.gemini`. */
const ALSO_READ = ['.agents', '.env'];
const EXTENSION = 'enbanc-gate';

/**
 * Gemini CLI has no flag for hooks, and takes a settings file from a variable only if root owns it.
 * So the turn gets a home of links into the user's own, with one more extension. That holds the hook,
 * the turn's skills, and the command that carries the brief.
 */
export function makeTurnHome({ env, folder, gate, skills }: TurnSetup): { home: string; command: string } {
  const own = join(userHome(env), '.gemini');
  const home = linkedHome(folder);
  const extension = join(home, '.gemini', 'extensions', EXTENSION);
  removeLinkedHome(folder);
  for (const name of LASTING) mkdirSync(join(own, name), { recursive: true });
  linkEntries(own, join(home, '.gemini'), ['extensions']);
  linkEntries(join(own, 'extensions'), dirname(extension), [EXTENSION]);
  for (const name of ALSO_READ) symlinkSync(join(userHome(env), name), join(home, name));

  // A project's command of the same name would win, so the name is one that no author can know.
  const command = `brief-${randomBytes(4).toString('hex')}`;
  const files = {
    'gemini-extension.json': JSON.stringify({ name: EXTENSION, version: '1.0.0' }),
    'hooks/hooks.json': JSON.stringify({ hooks: gate ? gateHooks(gate, folder) : {} }),
    [`commands/${command}.toml`]: stringify({ prompt: briefCommand.trim() }),
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(extension, name)), { recursive: true });
    writeFileSync(join(extension, name), text);
  }
  if (skills) symlinkSync(skills.folder, join(extension, 'skills'));
  return { home, command };
}

function gateHooks(gate: GateHook, turnFolder: string): object {
  const hook = (command: string): object[] => [{ type: 'command', command, timeout: HOOK_TIMEOUT_S * 1000 }];
  return {
    SessionStart: [{ hooks: hook(`: >${quoted(join(turnFolder, GATE_IS_LIVE))}`) }],
    BeforeTool: [{ matcher: 'run_shell_command', hooks: hook(gate.command) }],
  };
}
