import type { PastCommit } from './history.ts';

const FIX = /\b(fix(e[sd]|ing)?|(bug|hot)-?fix(es)?|bugs?|regression|crash(es)?|repair(s|ed)?)\b/i;
/** As in the Linux kernel. */
const FIXES_TRAILER = /^fixes: *[\da-f]{7,}\b/im;
const MAY_MEND =
  /\b(revert(s|ed)?|correct(s|ed|ly)?|incorrect|wrong|broken|prevent|avoid|don.t|do not|no longer|(clos|resolv)e[sd]?:? +\S*#\d+)\b/i;

const CHORES = 'docs?|tests?|style|lint|chore|ci|build|deps|types?|typing|refactor|perf|feat|release';
/** `docs: fix…`, or `fix(ci): …` */
const CHORE_PREFIX = new RegExp(`^((${CHORES})(\\([^)]*\\))?|fix\\((${CHORES})\\))!?:`, 'i');
const CHORE_OBJECT =
  /\bfix\w*:?( (a|an|the|some|more|few|minor|small|failing|flaky|broken))* (docs?|tests?|build|ci|comments?|style|format(ting)?|indent\w*|warnings?|types|imports?|wording|grammar)( in\b| for\b| on\b|[^\w ]|$| \W)/i;
const CHORE_WORD =
  /\b(typos?|(mis)?spell\w*|docstrings?|documentation|jsdoc|lint\w*|eslint|clippy|flake8|ruff|mypy|pyright|staticcheck|gofmt|rustfmt|prettier|typing|type (hint|annotation)s?|code style|review (comment|feedback)s?|merge conflicts?|(deprecation|compiler) warnings?|unused|unnecessary|flaky)\b/i;
const REWORDING =
  /^(style|docs?)\b|\b(re-?format\w*|apply black|run black|gofmt|rustfmt|prettier|pyupgrade|typos?|spelling)\b/i;

/** Whether a commit says that it fixes a bug of the program's. */
export function fixesBug({ subject, body }: PastCommit): boolean {
  const isChore = [CHORE_PREFIX, CHORE_OBJECT, CHORE_WORD].some((pattern) => pattern.test(subject));
  return (FIX.test(subject) || FIXES_TRAILER.test(body)) && !isChore && !/^revert\b/i.test(subject);
}

/** Whether it may, which is enough to doubt the commits that it changes. */
export function mayFixBug({ subject, body }: PastCommit): boolean {
  return [FIX, MAY_MEND].some((pattern) => pattern.test(`${subject}\n${body}`));
}

/** Blame stops at a commit that only respelt a line, and the bug is older. */
export function onlyRewords({ subject }: PastCommit): boolean {
  return REWORDING.test(subject);
}
