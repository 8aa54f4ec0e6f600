import type { Word } from '../shell/word.ts';
import { gateVerbAt } from '../shell/wrappers.ts';
import { type GitCall, readGit } from './git.ts';
import { hasOption, mayHideOptions, operands } from './options.ts';

/** No argument makes one of these write a file or start a program. */
const READERS = new Set(
  `: [ basename cat cd cmp comm cut df diff dirname du echo egrep exit false fgrep grep head jq ls nl od pwd
  readlink realpath seq sleep stat tac tail test tr true type uname wc which whoami`.split(/\s+/),
);

const FIND_WRITERS = /^-(delete|fls|fprint.*)$/;
/** A script that only prints lines by number or pattern. */
const SED_PRINT = /^(?:(?:\d+|\$|\/[^/\\]*\/)(?:,(?:\+?\d+|\$|\/[^/\\]*\/))?p;? *)+$/;

/** These only read, as long as their arguments pass. */
const CONDITIONAL = new Map<string, (args: Word[]) => boolean>([
  ['rg', () => true],
  ['find', (args) => !args.some(({ text }) => FIND_WRITERS.test(text))],
  ['sort', (args) => !hasOption(args, '-o', '--output', '--compress-program')],
  ['uniq', (args) => operands(args).length === 0],
  ['tree', (args) => !hasOption(args, '-o', '-R')],
  ['date', (args) => args.every(({ text }) => /^(\+|-u$|-I)/.test(text))],
  ['printf', (args) => !hasOption(args.slice(0, 1), '-v')],
  ['set', (args) => args.every(({ text }) => /^([-+][euxo]+|pipefail)$/.test(text))],
  ['command', ([option]) => /^-[vV]$/.test(option?.text ?? '')],
  ['sed', printsLines],
  // Codex's own tool for edits, which it may call through the shell.
  ['apply_patch', () => true],
  ['triad', (args) => isGateAside('triad', args)],
  ['enbanc', (args) => isGateAside('enbanc', args)],
]);

/** They read, or only add to what git keeps. */
const GIT_SUBCOMMANDS = new Set(
  `add blame cat-file check-ignore commit describe diff diff-tree for-each-ref grep log ls-files ls-tree
  merge-base rev-list rev-parse shortlog show show-ref status`.split(/\s+/),
);

/** These read in the forms that the pattern finds in their arguments. */
const GIT_LISTINGS = new Map([
  ['branch', /^((-[arv]+|--all|--list|--show-current) )*$/],
  ['tag', /^((-l|--list) )?$/],
  ['remote', /^(-v )?$/],
  ['stash', /^(list|show) /],
  ['worktree', /^list /],
  ['reflog', /^(show |(-n ?\d+ |-\d+ )?$)/],
  ['config', /^(--get|--list|-l) (\w\S* )?$/],
]);

/** Whether a command is allowed with no entry for it. */
export function isHarmless(words: Word[]): boolean {
  const [program, ...args] = words;
  if (program?.kind !== 'literal') return false;
  if (READERS.has(program.text)) return true;
  const git = program.text === 'git' ? readGit(words) : null;
  if (git) return isHarmlessGit(git);
  return !mayHideOptions(args) && (CONDITIONAL.get(program.text)?.(args) ?? false);
}

/** Why a command does more than its name says, so that neither that name nor an entry for it allows it. */
export function sideEffectOf(words: Word[]): string | null {
  const git = readGit(words);
  if (git?.isRedirected)
    return 'has an option before its subcommand, which can change what git does and where';
  if (git && hasOption(git.args, '--output')) return 'writes to a file';
  const runsProgram = git
    ? hasOption(
        git.args,
        '--ext-diff',
        '--upload-pack',
        ...(git.subcommand === 'grep' ? ['-O', '--open-files-in-pager'] : []),
      )
    : words[0]?.text === 'rg' && words.some(({ text }) => /^--(pre|hostname-bin)(=|$)/.test(text));
  return runsProgram ? 'has an option that runs another program' : null;
}

function isHarmlessGit({ subcommand, args }: GitCall): boolean {
  if (mayHideOptions(args)) return false;
  const spelled = args.map(({ text }) => `${text} `).join('');
  return GIT_SUBCOMMANDS.has(subcommand) || (GIT_LISTINGS.get(subcommand)?.test(spelled) ?? false);
}

function printsLines([option, script, ...files]: Word[]): boolean {
  const isPrint = option?.text === '-n' && script?.kind === 'literal' && SED_PRINT.test(script.text);
  return isPrint && operands(files).length === files.length;
}

/** An `exec` that runs something has been unwrapped by now, so this one is a dry run. */
function isGateAside(program: string, args: Word[]): boolean {
  const verb = gateVerbAt(program, args);
  return verb !== null && ['note', 'cancel', 'exec'].includes(args[verb]?.text ?? '');
}
