import { folderOf } from '../ports.ts';
import type { Execution } from '../scope/execution.ts';
import { isAllowed, redChecks } from '../state/queries.ts';
import type { Candidate } from '../vocabulary.ts';
import { earlierCandidates, type Taken } from './history.ts';

type Examined = Pick<Candidate, 'tree' | 'iteration' | 'files' | 'position' | 'checks'> & Taken;

/**
 * A pass must not rest on work that will not be delivered. The first time, such work counts as a red check, which
 * every protocol sends back. If it stays, the gate's guard asks the operator.
 */
export async function checkDelivery(
  { state, ports, signal }: Execution,
  candidate: Examined,
): Promise<Pick<Candidate, 'checks' | 'undelivered' | 'warnings'>> {
  const { checks } = candidate;
  if (redChecks(candidate).length > 0) return { checks, warnings: [] };
  const green = checks.filter(({ passed }) => passed).map(({ command }) => command);
  const found = await folderOf(ports.workspace, candidate.worktree).undelivered(candidate, green, signal);
  const undelivered = found.undelivered.filter((each) => !isAllowed(state, each));

  const sentBack = new Set(
    earlierCandidates(state, candidate)
      .flatMap(({ undelivered = [] }) => undelivered)
      .flatMap(({ paths }) => paths),
  );
  const asChecks = undelivered
    .filter(({ paths }) => !paths.some((path) => sentBack.has(path)))
    .map(({ summary, detail }) => ({
      command: 'delivery',
      passed: false,
      advisory: false,
      ending: summary,
      durationMs: 0,
      output: detail,
      log: '',
    }));
  return {
    checks: [...checks, ...asChecks],
    undelivered: undelivered.length > 0 ? undelivered : undefined,
    warnings: found.warnings,
  };
}
