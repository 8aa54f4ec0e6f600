import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../place.ts';
import type { Reader, ReaderContext } from '../reader.ts';
import { fullName, Tally } from '../tally.ts';

interface Package {
  tally: Tally;
  isVerbose: boolean;
  /** The running tests that have subtests. Only the subtests count, so that a table counts as its rows. */
  parents: Set<string>;
}

/** Neither is anchored, since a test's own output may end without a line feed. */
const START = /=== RUN {3}(\S+)$/;
const RESULT = /--- (PASS|FAIL|SKIP): (\S+) \(\d+\.\d+s\)$/;
const PACKAGE_END =
  /^(ok {2}|FAIL|\? {3})\t(\S+)(?:\t(?:\d+\.\d+s|\(cached\)|\[no test files\])| \[\w+ failed\])/;
const MAX_PARENTS = 10_000;
const MAX_DEPTH = 20;
const MAX_PACKAGES = 256;

/** `go test`, as text or with `-json`. It names the tests that pass only when it is verbose. */
export function goReader({ place, report }: ReaderContext): Reader {
  const total = new Tally();
  /** By the name that JSON events carry. As text, packages come one after another, and unnamed. */
  const running = new Map<string, Package>();
  const seen = new Set<'verbose' | 'quiet' | 'empty'>();
  let module: string | undefined;

  function readText(line: string, key: string): void {
    const started = START.exec(line)?.[1];
    if (started) start(packageAt(key), started);
    const [, result, name] = RESULT.exec(line) ?? [];
    if (name && result) count(packageAt(key), name, result);
    const [, verdict, importPath] = PACKAGE_END.exec(line) ?? [];
    if (!importPath) return;
    const { tally, isVerbose } = packageAt(key);
    running.delete(key);
    const isEmpty = verdict === 'FAIL' ? tally.names.size === 0 : line.includes('[no test');
    seen.add(isVerbose ? 'verbose' : isEmpty ? 'empty' : 'quiet');
    if (!isVerbose) tally.ran = 0;
    if (verdict === 'FAIL' && tally.names.size === 0) tally.fail('');
    total.add(tally, (test) => fullName(folderOf(importPath), test));
  }

  function packageAt(key: string): Package {
    const found = running.get(key) ?? { tally: new Tally(), isVerbose: false, parents: new Set() };
    if (running.size < MAX_PACKAGES) running.set(key, found);
    return found;
  }

  function folderOf(importPath: string): string {
    module ??= moduleIn(place);
    const isInModule = module !== '' && `${importPath}/`.startsWith(`${module}/`);
    return isInModule ? place.path(`.${importPath.slice(module.length)}`) : importPath;
  }

  return {
    read(line) {
      const event = line.startsWith('{"Time":') ? parseEvent(line) : undefined;
      readText(event?.output ?? line, event?.key ?? '');
    },
    end() {
      if (seen.size === 0) return;
      report(seen.has('quiet') && !seen.has('verbose') ? null : 'Go', total);
    },
  };
}

function start(found: Package, name: string): void {
  found.isVerbose = true;
  for (const parent of parentsOf(name)) if (found.parents.size < MAX_PARENTS) found.parents.add(parent);
}

function count({ tally, parents }: Package, name: string, result: string): void {
  const isParent = parents.delete(name);
  if (result !== 'SKIP' && !isParent) tally.ran++;
  if (result !== 'FAIL') return;
  // A test fails with its subtests, which say more. As text it comes before them, and as JSON after.
  if (isParent && [...tally.names].some((failed) => failed.startsWith(`${name}/`))) return;
  for (const parent of parentsOf(name)) if (tally.names.delete(parent)) tally.failures--;
  tally.fail(name);
}

function parentsOf(name: string): string[] {
  return [...name.matchAll(/\//g)].slice(0, MAX_DEPTH).map(({ index }) => name.slice(0, index));
}

function parseEvent(line: string): { key: string; output: string } | undefined {
  try {
    const { Package: key, Output: output } = JSON.parse(line);
    return typeof output === 'string' ? { key: String(key), output: output.trimEnd() } : undefined;
  } catch {
    return undefined;
  }
}

function moduleIn({ root, folder }: Place): string {
  const file = join(root, folder, 'go.mod');
  try {
    return (
      (statSync(file).isFile() && /^module[ \t]+"?([^\s"]+)/m.exec(readFileSync(file, 'utf8'))?.[1]) || ''
    );
  } catch {
    return '';
  }
}
