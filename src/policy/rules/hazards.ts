import { resolve } from 'node:path';
import type { Part } from '../shell/split.ts';
import type { Word } from '../shell/word.ts';
import { type GitCall, readGit } from './git.ts';
import { hasOption, operands } from './options.ts';
import type { Scene } from './scene.ts';
import { wipesWork } from './wipes.ts';

/** A way in which a command can do harm that cannot be taken back. */
export interface Hazard {
  /** As a phrase to follow the command. */
  harm: string;
  alternative: string;
  /** Where the operator is asked about commands, this one can be allowed. */
  isNegotiable?: true;
  /** It is an everyday use of the subcommand, so whoever wrote an entry for that meant to allow it. */
  isListable?: true;
  /** It reaches past the repository in which it runs. */
  isFarReaching?: true;
}

const BY_HAND = 'Edit the lines back by hand. To change branches, use `git switch`.';
const UNSTAGE = 'To unstage, use `git diff --cached --binary -- PATH | git apply --cached -R`.';
const ASK_OPERATOR = 'Leave that to the operator.';

const OVERWRITES: Hazard = { harm: 'overwrites uncommitted work', alternative: BY_HAND };
const RESETS: Hazard = {
  harm: 'can throw away uncommitted work and commits',
  alternative: `Edit the lines back by hand, or record the present state in a commit. ${UNSTAGE}`,
};
const UNSTAGES: Hazard = { harm: 'drops what was staged', alternative: UNSTAGE };
const STASHES: Hazard = {
  harm: 'takes uncommitted work out of the files, or drops it',
  alternative: 'Read an earlier version with `git show HEAD:PATH`, or record the present state in a commit.',
};
const DELETES: Hazard = {
  harm: 'deletes files that may exist nowhere else',
  alternative: 'Remove each file by its name, with `rm`.',
};
const DROPS_BRANCH: Hazard = { harm: 'can drop commits that no other branch has', alternative: ASK_OPERATOR };
const MOVES_REF: Hazard = {
  harm: 'moves or removes a branch or a tag',
  alternative: ASK_OPERATOR,
  isNegotiable: true,
  isListable: true,
};
const FORCES_PUSH: Hazard = {
  harm: 'overwrites or deletes what was published',
  alternative: ASK_OPERATOR,
  isFarReaching: true,
};
const PUBLISHES: Hazard = {
  harm: 'publishes the work',
  alternative: ASK_OPERATOR,
  isNegotiable: true,
  isFarReaching: true,
};
const REWRITES: Hazard = { harm: 'rewrites history', alternative: 'Make a new commit.', isNegotiable: true };
const WIPES: Hazard = {
  harm: 'deletes a whole project, repository or home',
  alternative:
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is shell syntax
    'Name the folder or the files to remove, as in `rm -r build`. Write a variable as `${dir:?}`, since it may be empty.',
  isNegotiable: true,
  isFarReaching: true,
};

export function hazardOf(part: Part, scene: Scene): Hazard | null {
  const git = readGit(part.words);
  if (git) return gitHazard(git, part.folder, scene);
  return wipesWork(part, scene) ? WIPES : null;
}

function gitHazard({ subcommand, args, isRedirected }: GitCall, folder: string, scene: Scene): Hazard | null {
  const isPath = (name: string): boolean => scene.exists(resolve(scene.cwd, folder, name));
  const has = (...options: string[]): boolean => hasOption(args, ...options);
  const action = args[0]?.text ?? '';
  switch (subcommand) {
    case 'checkout':
      if (has('-B')) return DROPS_BRANCH;
      return checksOutFiles(args, isPath) ? OVERWRITES : null;
    case 'switch':
      if (has('-f', '--force', '--discard-changes')) return OVERWRITES;
      return has('-C', '--force-create') ? DROPS_BRANCH : null;
    case 'restore':
      return has('-S', '--staged') && !has('-W', '--worktree') ? UNSTAGES : OVERWRITES;
    case 'checkout-index':
    case 'read-tree':
      return has('-f', '--force', '-u') ? OVERWRITES : null;
    case 'reset':
      return RESETS;
    case 'stash':
      return action === 'list' || action === 'show' ? null : STASHES;
    case 'clean':
    case 'rm':
      return has('--cached') ? UNSTAGES : DELETES;
    case 'worktree':
      return action === 'remove' && has('-f', '--force') ? { ...DELETES, isNegotiable: true } : null;
    case 'branch':
      if (has('-D', '-M', '-C', '-f', '--force')) return DROPS_BRANCH;
      return has('-d', '-m', '--delete', '--move') ? MOVES_REF : null;
    case 'tag':
      return has('-d', '-f', '--delete', '--force') ? MOVES_REF : null;
    case 'fetch':
    case 'pull':
      return overwritesBranch(args) ? MOVES_REF : null;
    case 'push': {
      const isForced = has('-f', '-d', '--force-with-lease', '--delete', '--mirror', '--prune');
      return isForced || operands(args).some(({ text }) => /^[+:]/.test(text)) ? FORCES_PUSH : PUBLISHES;
    }
    case 'commit':
      if (!has('--amend')) return null;
      return folder === '.' && !isRedirected && scene.isAtSnapshot() ? null : REWRITES;
    case 'reflog':
      return ['expire', 'delete', 'drop'].includes(action) ? REWRITES : null;
    case 'rebase':
      // `git pull` can leave a rebase half done, and there must be a way out of it.
      return has('--continue', '--abort') ? null : { ...REWRITES, isListable: true };
    case 'update-ref':
    case 'filter-branch':
    case 'filter-repo':
      return { ...REWRITES, isListable: true };
    default:
      return null;
  }
}

/** As `git fetch . +HEAD:main` does. The first operand is the remote. */
function overwritesBranch(args: Word[]): boolean {
  const isForced = hasOption(args, '-f', '--force');
  return operands(args)
    .slice(1)
    .some(({ text }) => /:(?!refs\/remotes\/)./.test(text) && (isForced || text.startsWith('+')));
}

function checksOutFiles(args: Word[], isPath: (name: string) => boolean): boolean {
  if (args.some(({ text }) => text === '--')) return true;
  if (hasOption(args, '-f', '-p', '--force', '--patch', '--ours', '--theirs', '--pathspec-from-file'))
    return true;
  if (hasOption(args, '-b', '--orphan')) return false;
  const names = operands(args);
  // A lone name is a branch or a path, and the line may have changed folder before it.
  const mayBePath = ({ text, kind }: Word): boolean =>
    kind !== 'literal' || /^[.:/]|[*?]|\/$|\.[a-z]\w*$/i.test(text) || isPath(text);
  return names.length > 1 || names.some(mayBePath);
}
