import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { GATE_IS_LIVE, HOOK_TIMEOUT_S, quoted } from '../../gate/client.ts';
import type { GateHook, TurnSetup } from '../adapter.ts';

/** Where it keeps conversations. They must outlast the turn. */
const LASTING = ['tmp', 'history'];
/** What it looks for in a home beside `.gemini`. */
const ALSO_READ = ['.agents', '.env'];
const EXTENSION = 'enbanc-gate';

export function userHome(env: TurnSetup['env']): string {
  return env.GEMINI_CLI_HOME ?? env.HOME ?? homedir();
}

/**
 * Gemini CLI has no flag for hooks, and takes a settings file from a variable only if root owns it.
 * So the turn gets a home of links into the user's own, with one more extension, which holds the hook
 * and the turn's skills.
 */
export function homeWithGate(gate: GateHook, { env, folder, skills }: TurnSetup): string {
  const own = userHome(env);
  const home = join(folder, 'gemini-home');
  rmSync(home, { recursive: true, force: true });
  for (const name of LASTING) mkdirSync(join(own, '.gemini', name), { recursive: true });
  mirror(join(own, '.gemini'), join(home, '.gemini'), 'extensions');
  mirror(join(own, '.gemini', 'extensions'), join(home, '.gemini', 'extensions'), EXTENSION);
  for (const name of ALSO_READ) symlinkSync(join(own, name), join(home, name));

  const hook = (command: string): object[] => [{ type: 'command', command, timeout: HOOK_TIMEOUT_S * 1000 }];
  const hooks = {
    SessionStart: [{ hooks: hook(`: >${quoted(join(folder, GATE_IS_LIVE))}`) }],
    BeforeTool: [{ matcher: 'run_shell_command', hooks: hook(gate.command) }],
  };
  const files = {
    'gemini-extension.json': { name: EXTENSION, version: '1.0.0' },
    'hooks/hooks.json': { hooks },
  };
  for (const [name, contents] of Object.entries(files)) {
    const path = join(home, '.gemini', 'extensions', EXTENSION, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify(contents));
  }
  if (skills) symlinkSync(skills.folder, join(home, '.gemini', 'extensions', EXTENSION, 'skills'));
  return home;
}

function mirror(from: string, to: string, except: string): void {
  mkdirSync(to, { recursive: true });
  const names = existsSync(from) ? readdirSync(from) : [];
  for (const name of names.filter((entry) => entry !== except)) symlinkSync(join(from, name), join(to, name));
}
