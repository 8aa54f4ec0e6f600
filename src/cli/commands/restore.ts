import { listed } from '../../base/quantities.ts';
import { recoveryCommand } from '../../engine/recovery.ts';
import { requireOperator } from '../../host/operator.ts';
import { restoreFromSnapshot } from '../../host/restore.ts';
import { jsonLine, plain } from '../../reports/plain.ts';
import type { TargetFlags } from './target.ts';

export async function restore(
  snapshot: string,
  paths: string[],
  flags: TargetFlags & { json?: boolean },
): Promise<number> {
  requireOperator();
  const { id, commit, restored, replaced } = await restoreFromSnapshot({
    snapshot,
    paths,
    run: flags.run,
    cwd: process.cwd(),
  });
  if (flags.json) {
    console.log(
      jsonLine({ v: 1, id, snapshot: commit, restored, replaced: replaced.paths, kept_in: replaced.commit }),
    );
    return 0;
  }
  console.log(plain(`Restored ${listed(restored)} from ${commit.slice(0, 12)}.`));
  if (replaced.paths.length > 0)
    console.log(plain(`To undo that: ${recoveryCommand(replaced, replaced.paths)}`));
  return 0;
}
