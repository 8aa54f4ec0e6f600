import { withProgress } from '../../../ui/terminal/progress.ts';
import { UsageError } from '../../base/errors.ts';
import type { RunRequest } from '../../config/request.ts';
import { type ChangeFlags, findChange, requireCheckedOut } from '../../host/launch/change.ts';
import { requireRepository } from '../../host/launch/planning.ts';
import type { RunFlags } from '../flags.ts';
import { requestFrom, start } from '../launch/start.ts';
import { readTask } from './run.ts';

export interface ReviewFlags extends RunFlags, ChangeFlags {
  taskFile?: string;
  pr?: number;
  fix?: boolean;
  post?: boolean;
}

export async function review(argument: string | undefined, flags: ReviewFlags): Promise<number> {
  const cwd = process.cwd();
  const { root } = await requireRepository(cwd);
  const request: RunRequest = {
    ...requestFrom(flags),
    protocol: flags.protocol ?? 'review',
    task: readTask(argument, flags.taskFile).trim(),
    cwd,
    fromVerb: flags.fix ? { fix: 'yes' } : undefined,
  };
  if (flags.pr !== undefined) {
    const { reviewPullRequest } = await import('./review-pull-request.ts');
    return reviewPullRequest(root, flags.pr, request, flags);
  }
  if (flags.post) throw new UsageError('--post needs a pull request. Name one with --pr NUMBER.');

  const change = await withProgress('Finding the change', () => findChange(root, flags));
  if (flags.fix) await requireCheckedOut(root, change);
  return start({ ...request, change }, flags);
}
