import { UsageError } from '../../base/errors.ts';
import type { RunRequest } from '../../config/request.ts';
import { configuredProtocol, listTasks } from '../../host/launch/planning.ts';
import { jsonLine, plain } from '../../reports/plain.ts';
import { plannedTaskLines } from '../../reports/tasks.ts';
import type { RunFlags } from '../flags.ts';
import { requestFrom, start } from '../launch/start.ts';

interface QueueFlags extends RunFlags {
  issues?: string;
  list?: boolean;
  only?: string[];
  merge?: string[];
}

export async function queue(file: string | undefined, flags: QueueFlags): Promise<number> {
  const { issues, only, merge } = flags;
  if ((file === undefined) === (issues === undefined)) {
    throw new UsageError(
      'Name either a checklist or a label, as in: enbanc queue tasks.md, or enbanc queue --issues agent',
    );
  }
  const cwd = process.cwd();
  const protocol = flags.protocol ?? (await configuredProtocol(cwd, flags.config));
  const given = Object.entries({ protocol, issues, only: only?.join(), merge: merge?.join('\n') });
  const fromVerb = Object.fromEntries(
    given.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
  const request: RunRequest = { ...requestFrom(flags), protocol: 'queue', task: file ?? '', cwd, fromVerb };
  if (!flags.list) return start(request, flags);

  const tasks = await listTasks(request);
  const listed = tasks.map(({ id, text, needs = [], after = [], skip }) => ({
    id,
    text,
    state: skip ? 'skipped' : 'pending',
    depends_on: needs,
    after,
    ready: !skip && needs.length + after.length === 0,
  }));
  console.log(
    flags.json
      ? jsonLine({ v: 1, tasks: listed })
      : plain(plannedTaskLines(tasks).join('\n') || 'Every task is ticked.'),
  );
  return 0;
}
