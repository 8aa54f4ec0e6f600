import { UsageError } from '../../base/errors.ts';
import { requireRepository } from '../../host/launch/planning.ts';
import { requireOperator } from '../../host/operator.ts';
import { columns } from '../../reports/columns.ts';
import { jsonLine, plain } from '../../reports/plain.ts';
import { type FirstConfig, writeFirstConfig } from '../doctor/first-config.ts';
import { type InitFlags, initSkill } from './init-skill.ts';

const NO_CHECK = 'no test command was found; add one to `checks`';

export async function init(flags: InitFlags): Promise<number> {
  requireOperator();
  if (flags.skill) return initSkill(flags);
  if (flags.dir !== undefined) throw new UsageError('--dir says where the skill goes, so it needs --skill.');

  const { json, force = false } = flags;
  const written = await writeFirstConfig(await requireRepository(process.cwd()), force);
  const { seats: roles, ...rest } = written;
  console.log(
    json
      ? jsonLine({ v: 1, ...rest, check: rest.checks[0] ?? null, roles })
      : plain(summary(written).join('\n')),
  );
  return 0;
}

function summary({ path, backup, checks, seats }: FirstConfig): string[] {
  const rows = [
    ...(checks.length > 0 ? checks : [NO_CHECK]).map((check) => ['check', check]),
    ...seats.map(({ role, agent }) => [role, agent]),
  ];
  return [
    `Wrote ${path}`,
    ...(backup ? [`The old one is kept as ${backup}`] : []),
    ...columns(rows).map((row) => `  ${row}`),
    seats.length > 0
      ? 'Choose models with `enbanc models`, or start with `enbanc run "your task"`.'
      : 'No agent was found. `enbanc doctor` says how to install one.',
  ];
}
