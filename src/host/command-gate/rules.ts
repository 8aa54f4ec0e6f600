import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import * as z from 'zod';
import { builtIns } from '../../api/built-in.ts';
import type { EventBody } from '../../engine/journal/events.ts';
import type { Plan } from '../../engine/plan.ts';
import type { RunState } from '../../engine/state/state.ts';
import { covers } from '../../policy/entries.ts';
import type { Rules } from '../../policy/judge.ts';
import { readRuleFile } from '../../policy/rule-file.ts';
import { alwaysFile, readAlways } from './always.ts';

const MEMO = 'command-gate';

/** What the gate keeps across resumes. */
const memoSchema = z.object({
  /** The entries that the rule file had at the start, and those that the operator has confirmed since. */
  confirmed: z.array(z.object({ command: z.string(), subcommand: z.string().nullable() })).default([]),
  approved: z.array(z.string()).default([]),
  exceptions: z.array(z.object({ caller: z.string(), command: z.string() })).default([]),
});
type Memo = z.infer<typeof memoSchema>;

export function gateMemo({ memos }: RunState): Memo {
  return memoSchema.parse(memos.get(MEMO) ?? {});
}

export function memoChanged(state: RunState, changes: Partial<Memo>): EventBody {
  return { type: 'memo.kept', name: MEMO, value: { ...gateMemo(state), ...changes } };
}

/** The rules of a project as its files stand now, apart from any run. */
export function projectRules(home: string, repository: Plan['repository'], cwd: string): Rules {
  const { root, subfolder, mainCheckout } = repository;
  return {
    ...readRuleFile(root),
    policy: 'ask',
    checks: [],
    approved: readAlways(alwaysFile(home, mainCheckout)),
    exceptions: [],
    isInCopy: false,
    cwd,
    precious: [root, join(root, subfolder), mainCheckout, homedir()],
    exists: existsSync,
    isAtSnapshot: () => builtIns.some(({ unstable }) => unstable?.interimSubject?.test(headSubject(cwd))),
  };
}

/** The rules for one caller in a run. An entry that was added during the run is `unconfirmed`, and allows nothing yet. */
export function runRules(
  home: string,
  state: RunState,
  caller: string | null,
  cwd: string,
): Rules & { unconfirmed: Rules['entries'] } {
  const { repository, commandPolicy, checks } = state.plan;
  const project = projectRules(home, repository, cwd);
  const { confirmed, approved, exceptions } = gateMemo(state);
  return {
    ...project,
    policy: commandPolicy,
    checks,
    entries: [
      ...project.entries.filter((entry) => confirmed.some((known) => covers(known, entry))),
      // An entry that has been widened still allows what it did.
      ...confirmed.filter((known) => project.entries.some((entry) => covers(entry, known))),
    ],
    unconfirmed: project.entries.filter((entry) => !confirmed.some((known) => covers(known, entry))),
    approved: [...project.approved, ...approved],
    exceptions: exceptions.filter((granted) => granted.caller === caller).map(({ command }) => command),
  };
}

function headSubject(cwd: string): string {
  return (
    execaSync('git', ['log', '-1', '--no-show-signature', '--format=%s'], { cwd, reject: false }).stdout ?? ''
  );
}
