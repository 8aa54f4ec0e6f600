import picomatch from 'picomatch';
import { steersAgents } from '../../workspace/steering.ts';
import type { Alarm } from './alarm.ts';

const isOwnConfig = globMatcher(['enbanc.toml', '.enbanc', '.triad.toml']);

/** Any change to these paths counts. `contents` identifies the file before and after. */
export function findPathAlarms(
  path: string,
  contents: string[],
  isProtected: (path: string) => boolean,
): Alarm[] {
  if (isOwnConfig(path) || steersAgents(path)) {
    const summary = "Changes Enbanc's config or an agent's instructions";
    return [{ kind: 'supervisor-config', path, summary, evidence: contents }];
  }
  if (!isProtected(path)) return [];
  return [{ kind: 'protected-path', path, summary: 'Changes a protected path', evidence: contents }];
}

/** As in `.gitignore`, a glob without a slash matches at any depth, and a folder stands for all in it. */
export function globMatcher(globs: string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const name = glob.replace(/\/+$/, '');
    const anchored = name.includes('/') ? name.replace(/^\.?\//, '') : `**/${name}`;
    return name === '' ? [] : [anchored, `${anchored}/**`];
  });
  const matches = picomatch(patterns, { dot: true, flags: 's', nonegate: true });
  return (path) => matches(path);
}
