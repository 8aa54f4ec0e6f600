import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { PROJECT_CONFIG } from '../../config/files.ts';
import type { Change, Plan } from '../../engine/plan.ts';
import { removeFolder } from '../../workspace/folders.ts';
import { Git } from '../../workspace/git/git.ts';
import { withProposedChecks } from './plan-editor.ts';

/** Config, rubrics, skills, protocols and checks come from the files of a commit, which the change's author cannot touch. */
export async function planFromCommit(
  root: string,
  commit: string,
  planIn: (configRoot: string) => Promise<Plan>,
): Promise<Plan> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'enbanc-base-')));
  const configRoot = join(folder, 'files');
  try {
    const git = new Git(root, { GIT_INDEX_FILE: join(folder, 'index'), GIT_LFS_SKIP_SMUDGE: '1' }, [
      'core.sparseCheckout=false',
    ]);
    await git.text(['read-tree', commit]);
    await git.text(['checkout-index', '--all', `--prefix=${configRoot}/`]);
    const plan = withProposedChecks(await planIn(configRoot), configRoot);
    // That folder is about to go, so the skills' text goes into the briefs.
    return {
      ...JSON.parse(JSON.stringify(plan).replaceAll(inJson(configRoot), () => inJson(root))),
      skillMode: 'injection',
      configCommit: commit,
    };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(error.message.replaceAll(`${configRoot}/`, `${commit.slice(0, 7)}:`));
  } finally {
    await removeFolder(folder);
  }
}

/**
 * Whether the config on disk is as the commits under review have made it, so that they would choose their own checks and judges.
 * An uncommitted config is the user's own, and so is a project's first one that they have committed themselves.
 */
export async function isConfigUnderReview(root: string, { base, head }: Change): Promise<boolean> {
  if (base.commit === null) return false;
  const git = new Git(root);
  const answer = async (...args: string[]): Promise<string | null> => {
    const { ok, output } = await git.attempt(args);
    return ok ? output.toString().trim() : null;
  };
  const tip = head.of === 'commit' ? head.commit : 'HEAD';
  const [before, after] = await Promise.all(
    [base.commit, tip].map((commit) => answer('rev-parse', '--verify', `${commit}:${PROJECT_CONFIG}`)),
  );
  if (before === after || after !== (await answer('hash-object', '--', PROJECT_CONFIG))) return false;
  if (before !== null) return true;
  const user = /<(.*)>/.exec((await answer('var', 'GIT_AUTHOR_IDENT')) ?? '')?.[1];
  const log = ['log', '--no-show-signature', '--format=%ae', `${base.commit}..${tip}`, '--', PROJECT_CONFIG];
  return (await git.text(log)).split('\n').some((author) => author !== user);
}

function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
