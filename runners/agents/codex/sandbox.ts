import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { fillTrimmed } from '../../../src/base/template.ts';
import { plainLine, plainLines } from '../../output/plain-text.ts';
import type { Grant, Place } from '../adapter.ts';
import { askProgram } from '../ask-program.ts';
import { findProgram } from '../find-program.ts';
import { homeOf, xdgFolder } from '../settings-files.ts';
import note from './sandbox.md';

/** By the program's path. */
const proxySupport = new Map<string, boolean>();

/**
 * With `network_access=false` no port opens, and Node cannot read a child's output. Behind Codex's proxy
 * both work, and the network stays out of reach. It is always named, lest the user's config open it.
 */
export function sandboxArguments(grant: Grant, place: Place): string[] {
  if (grant === 'read') return ['--sandbox', 'read-only'];
  if (grant === 'full') return ['--sandbox', 'danger-full-access'];
  const isProxied = hasProxy(place);
  const caches = [xdgFolder(place.env, 'CACHE'), join(homeOf(place.env), '.npm')];
  return [
    ...['--sandbox', 'workspace-write', '-c', `sandbox_workspace_write.network_access=${isProxied}`],
    ...(isProxied ? ['--enable', 'network_proxy'] : []),
    ...caches.filter((folder) => existsSync(folder)).map((folder) => `--add-dir=${folder}`),
  ];
}

export function sandboxNote(grant: Grant, place: Place): string | null {
  if (grant === 'full') return null;
  return fillTrimmed(note, grant === 'read' ? { readOnly: true } : { hasProxy: hasProxy(place) });
}

/** Without user namespaces every command fails, and a shell is Codex's only way to read a file. */
export async function sandboxFault(place: Place): Promise<string | undefined> {
  const { exitCode, stderr } = await askProgram('codex', ['sandbox', '--', 'true'], place);
  // A version with another syntax for this command fails too, and that says nothing.
  const cause = plainLines(stderr).find((line) =>
    /^bwrap:|^sandbox-exec:|namespace|landlock|seccomp/i.test(line),
  );
  return exitCode && cause ? plainLine(cause, 200) : undefined;
}

/** The feature is experimental. Where it is missing, the setting that goes with it would open the whole network. */
function hasProxy({ cwd, env }: Place): boolean {
  const program = findProgram('codex', env, cwd);
  if (!program) return false;
  if (!proxySupport.has(program)) {
    const options = { cwd, env, extendEnv: false, stdin: 'ignore', reject: false, timeout: 5000 } as const;
    const { stdout = '', failed } = execaSync(program, ['features', 'list'], options);
    if (!failed) proxySupport.set(program, /^network_proxy +(experimental|stable)/m.test(stdout));
  }
  return proxySupport.get(program) ?? false;
}
