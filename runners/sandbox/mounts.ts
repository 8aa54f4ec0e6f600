import { realpathSync } from 'node:fs';
import type { Sandbox, SandboxRule } from '../contract.ts';

/** Bubblewrap's arguments for a sandbox's rules. The network, the processes and the devices stay the machine's. */
export function mountArguments({ elsewhere, rules }: Sandbox): string[] {
  const machine =
    elsewhere === 'write'
      ? ['--dev-bind', '/', '/']
      : ['--ro-bind', '/', '/', '--dev-bind', '/dev', '/dev', '--bind', '/proc', '/proc'];
  const mounts = withoutRedundant(resolved(rules), elsewhere);
  // Only now, since the places of the mounts below a hidden folder had to be made in it.
  const sealed = mounts.flatMap(({ path, access }) => (access === 'none' ? ['--remount-ro', path] : []));
  return [...machine, ...mounts.flatMap(argumentsOf), ...sealed];
}

/** Where the file is that a program in the sandbox knows by this path. */
export function pathOutside(path: string, sandbox: Sandbox | undefined): string {
  for (const { path: inner, standIn } of sandbox?.rules ?? []) {
    const folder = standIn && [inner, realPath(inner)].find((each) => each && path.startsWith(`${each}/`));
    if (folder) return standIn + path.slice(folder.length);
  }
  return path;
}

/** Null for a path that does not exist. */
export function realPath(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}

/** By real path, each folder before what is in it. */
function resolved(rules: SandboxRule[]): SandboxRule[] {
  const byPath = new Map<string, SandboxRule>();
  for (const rule of rules) {
    const path = realPath(rule.path);
    // A mount would disable the device, which `core.hooksPath` often names.
    if (path !== null && path !== '/' && path !== '/dev/null') byPath.set(path, { ...rule, path });
  }
  return [...byPath.values()].sort((first, second) => first.path.length - second.path.length);
}

/** A file cannot be renamed or linked from one mount to another, so there are as few as can be. */
function withoutRedundant(rules: SandboxRule[], elsewhere: Sandbox['elsewhere']): SandboxRule[] {
  return rules.filter(({ path, access, standIn }) => {
    const enclosing = rules.findLast((outer) => path.startsWith(`${outer.path}/`));
    return standIn !== undefined || access !== (enclosing?.access ?? elsewhere);
  });
}

function argumentsOf({ path, access, standIn = path }: SandboxRule): string[] {
  if (access === 'none') return ['--tmpfs', path];
  return [access === 'write' ? '--bind-try' : '--ro-bind-try', standIn, path];
}
