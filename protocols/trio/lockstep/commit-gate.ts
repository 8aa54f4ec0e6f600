import type { Start } from '../entry.ts';
import { breachesOf, commitGate, expectsCode } from '../history/commit-gate.ts';
import { type LogEntry, parseLog } from '../mailbox/log.ts';
import { log, type Sitting, setState, step } from '../sitting.ts';
import { type Pass, repair, review } from './passes.ts';

const RECOMMENDS_BLOCKED = /^[#* ]*Recommendation:[* ]*BLOCKED/im;

export interface Held {
  /** Why the loop ends here. Null when the evaluator may begin. */
  breach: string | null;
  expectsCode: boolean;
  /** The plan has no code to write, and does not say that the goal is blocked. */
  claimsDone?: boolean;
}

/** Every slice needs its commit, and the pass its line in the log. What is missing gets one more turn. */
export async function holdAtCommitGate(sitting: Sitting, pass: Pass | null, start: Start): Promise<Held> {
  const first = await inspect(sitting, 'commit-gate', pass);
  if (first.breaches.length === 0) return { ...first, breach: null };

  const { breaches, lacksOnlyLog } = first;
  const role = lacksOnlyLog && pass ? pass.role : 'lead';
  const { logged } = await (role === 'repair'
    ? repair(sitting, start, breaches)
    : review(sitting, { accounts: [], answer: null, breaches }));

  const second = await inspect(
    sitting,
    'commit-gate-again',
    pass && { ...pass, logged: [...pass.logged, ...logged] },
  );
  const breach =
    second.breaches.length > 0 ? `gate breach after ${role}: ${second.breaches.join('; ')}` : null;
  return { ...second, breach };
}

function inspect(sitting: Sitting, name: string, pass: Pass | null) {
  const { mailbox, number, plannedAt } = sitting;
  return step(sitting, name, async () => {
    const gate = await commitGate(mailbox, { plannedAt });
    const entries = parseLog(mailbox.read('LOG.md')).filter(({ iteration }) => iteration === number);
    const isLogged = !pass || [...pass.logged, ...entries].some((entry) => speaksFor(entry, pass));
    const unlogged = isLogged ? [] : [`LOG.md has no line "- iter ${number} | ${pass?.role} | …"`];
    const breaches = [...breachesOf(gate), ...unlogged];
    if (breaches.length === 0) setState(mailbox, { phase: 'lead-done' });
    else if (name === 'commit-gate') log(sitting, `commit gate failed, one retry: ${breaches.join('; ')}`);
    return {
      breaches,
      lacksOnlyLog: breaches.length === unlogged.length,
      expectsCode: expectsCode(gate),
      claimsDone:
        !gate.slices.some((slice) => slice.code_changing) &&
        !RECOMMENDS_BLOCKED.test(mailbox.read('PLAN.md')),
    };
  });
}

/** Older tools log a repair under the lead's name. */
function speaksFor({ role }: LogEntry, pass: Pass): boolean {
  return role === pass.role || role === 'lead';
}
