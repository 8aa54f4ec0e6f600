import { type Entry, matches } from './entries.ts';
import { readGit } from './rules/git.ts';
import { isHarmless, sideEffectOf } from './rules/harmless.ts';
import { hazardOf } from './rules/hazards.ts';
import { type Part, splitArgv, splitLine } from './shell/split.ts';
import { literal, spell } from './shell/word.ts';

/** A shell line, or the arguments of one program. */
export type ShellCommand = string | string[];

export interface Rules {
  policy: 'guard' | 'ask';
  /** Why the project's rules cannot be loaded. */
  fault: string | null;
  entries: Entry[];
  /** The run's checks, as shell lines. */
  checks: string[];
  /** The `names` of earlier judgements that the operator has allowed. */
  approved: string[];
  /** The one command that is allowed although it is destructive. */
  exception: string[] | null;
  /** It runs in a throwaway copy, whose files and history are nobody's work. */
  isInCopy: boolean;
  /** Whether a name is that of a file or folder where the command runs. */
  isPath(name: string): boolean;
}

export type Judgement =
  | { verdict: 'allow'; isException?: true }
  | { verdict: 'deny'; reason: string; alternative: string }
  /** `names` are what to remember so that it is not asked about again. */
  | { verdict: 'escalate'; reason: string; names: string[] };

export const LONGEST_COMMAND = 1024 * 1024;
const LONGEST_QUOTE = 120;

/** Judges every part of a command. A denial anywhere wins, and it is allowed only if each part is. */
export function judge(command: ShellCommand, rules: Rules): Judgement {
  if (rules.fault !== null) {
    const alternative =
      'No command runs until that is mended. Mend it with an editor or your tool for edits.';
    return { verdict: 'deny', reason: rules.fault, alternative };
  }
  const text = commandText(command);
  if (text.length > LONGEST_COMMAND) {
    const reason = `The command is longer than ${LONGEST_COMMAND} characters.`;
    return { verdict: 'deny', reason, alternative: 'Put the text in a file.' };
  }

  const all = typeof command === 'string' ? splitLine(command) : splitArgv(command);
  const exception = all.find(
    ({ name, doubt }) => rules.exception && !doubt && name === commandText(rules.exception),
  );
  const parts = all.filter((part) => part !== exception);
  const isContained = rules.isInCopy && parts.every(staysInPlace);
  const checkParts = rules.checks.flatMap((check) => splitLine(check));
  const known = new Set([
    ...rules.approved,
    ...rules.checks.map(commandText),
    ...checkParts.map(({ name }) => name),
  ]);

  const unlisted: { name: string | null; reason: string }[] = [];
  for (const part of parts) {
    const hazard = hazardOf(part.words, rules.isPath);
    const doubt = part.doubt ?? sideEffectOf(part.words);
    const isSpared = hazard !== null && isContained && !hazard.isFarReaching;
    const isKnown = known.has(text) || (part.name !== null && known.has(part.name));
    if (hazard && !isSpared) {
      const reason = about(part, hazard.harm);
      const isRefused = !hazard.isNegotiable || (rules.policy === 'guard' && !isKnown);
      if (isRefused) return { verdict: 'deny', reason, alternative: hazard.alternative };
      if (!isKnown) unlisted.push({ name: part.name, reason });
    } else if (!isKnown && (doubt !== null || !(isSpared || isListed(part, rules)))) {
      unlisted.push({ name: part.name, reason: about(part, doubt ?? 'is not listed') });
    }
  }

  const [first] = unlisted;
  if (!first || rules.policy === 'guard')
    return { verdict: 'allow', ...(exception && { isException: true }) };
  const names = unlisted.flatMap(({ name }) => name ?? []);
  return {
    verdict: 'escalate',
    reason: first.reason,
    names: names.length < unlisted.length ? [text] : [...new Set(names)],
  };
}

/** As the operator is shown it. */
export function commandText(command: ShellCommand): string {
  return typeof command === 'string' ? command.trim() : spell(command.map(literal));
}

function isListed({ words }: Part, { entries }: Rules): boolean {
  return isHarmless(words) || entries.some((entry) => matches(entry, words));
}

/** Whether git, in this part and those after it, still works on the repository in which the line began. */
function staysInPlace({ words, doubt }: Part): boolean {
  const [program, folder] = words;
  const git = readGit(words);
  if (git) return doubt === null && !git.isRedirected;
  if (words.length === 0 || words.some(({ text }) => text.startsWith('GIT_'))) return false;
  if (program?.text === 'find') return false;
  if (!['cd', 'pushd', 'popd'].includes(program?.text ?? '')) return true;
  return folder?.kind === 'literal' && !/^[/~-]|\.\./.test(folder.text);
}

function about({ words }: Part, phrase: string): string {
  if (words.length === 0) return `The line ${phrase}.`;
  const text = spell(words).replaceAll(/\s+/g, ' ');
  return `\`${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}\` ${phrase}.`;
}
