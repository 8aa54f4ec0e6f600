import { withProgress } from '../../../ui/terminal/progress.ts';
import { hasTerminal } from '../../../ui/terminal/tty.ts';
import { configFiles } from '../../api/catalog.ts';
import { UsageError } from '../../base/errors.ts';
import { normalizeName } from '../../base/spelling.ts';
import { parsePlayer } from '../../config/casting.ts';
import type { Assignments } from '../../config/editing/assignments.ts';
import { assignRoles, type Lineup, readLineup } from '../../host/launch/lineup.ts';
import { requireRepository } from '../../host/launch/planning.ts';
import { NO_AGENT, openPreview, previewReadyPlan } from '../../host/launch/preview.ts';
import { requireOperator } from '../../host/operator.ts';
import { columns } from '../../reports/columns.ts';
import { jsonLine, plain } from '../../reports/plain.ts';

export interface ModelsFlags {
  json?: boolean;
  /** Shows this protocol's roles, and keeps any change to it alone. */
  protocol?: string;
}

export async function models(assignments: string[], { json, protocol }: ModelsFlags): Promise<number> {
  requireOperator();
  const asked = parseAssignments(assignments);
  const repository = await requireRepository(process.cwd());
  let changed = false;
  const { ready } = await withProgress('Checking the agents', () =>
    previewReadyPlan(repository, configFiles(repository.root), protocol),
  );
  const preview = await openPreview(repository, configFiles(repository.root), protocol, ready);
  const read = (): Lineup => readLineup(repository, preview);
  const assign = (chosen: Assignments): Lineup => {
    if (assignRoles(repository, preview, chosen, protocol)) changed = true;
    return read();
  };

  if (asked.size > 0) {
    assign(asked);
  } else if (!json && hasTerminal()) {
    const { chooseModels } = await import('../../../ui/pages/models/models.tsx');
    await chooseModels(read(), assign);
  }
  const lineup = read();
  console.log(json ? jsonLine(asJson(lineup, changed)) : plain(summary(lineup, changed).join('\n')));
  return 0;
}

function parseAssignments(texts: string[]): Assignments {
  const assignments: Assignments = new Map();
  for (const text of texts) {
    const [, written, player] = /^\s*([^=\s]+)\s*=\s*([^:\s].*)$/.exec(text) ?? [];
    if (!written || !player) {
      throw new UsageError(
        `"${text}" is no assignment. Write ROLE=AGENT[:MODEL], such as actor=claude:opus.`,
      );
    }
    const role = normalizeName(written);
    if (assignments.has(role)) throw new UsageError(`"${role}" is assigned twice. Keep one of the two.`);
    assignments.set(role, parsePlayer(player));
  }
  return assignments;
}

function summary({ protocol, path, roles, warnings }: Lineup, changed: boolean): string[] {
  const rows = roles.map(({ role, agent, model, provider }) => [
    role,
    agent,
    model ?? '(its default)',
    provider ?? 'unknown',
  ]);
  return [
    ...columns([[`${protocol} role`, 'agent', 'model', 'code goes to'], ...rows]),
    ...warnings.map((warning) => `warning: ${warning}`),
    ...(changed ? [`Saved in ${path}, for new runs.`] : []),
  ];
}

function asJson({ protocol, path, roles, agents, warnings }: Lineup, changed: boolean): object {
  const cast = roles.map((role) => (role.agent === NO_AGENT ? { ...role, agent: null } : role));
  return { v: 1, protocol, path, changed, roles: cast, agents, warnings };
}
