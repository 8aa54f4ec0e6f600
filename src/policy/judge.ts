import { type Entry, matches } from './entries.ts';
import { readGit } from './rules/git.ts';
import { isHarmless, sideEffectOf } from './rules/harmless.ts';
import { hazardOf } from './rules/hazards.ts';
import type { Scene } from './rules/scene.ts';
import { type Part, splitArgv, splitLine } from './shell/split.ts';
import { literal, spell } from './shell/word.ts';

/** A shell line, or the arguments of one program. */
export type ShellCommand = string | string[];

export interface Rules extends Scene {
  policy: 'guard' | 'ask';
  /** Why the project's rules cannot be loaded. */
  fault: string | null;
  entries: Entry[];
  /** The run's checks, as shell lines. */
  checks: string[];
  /** The `names` of earlier judgements that the operator has allowed. */
  approved: string[];
  /** Commands that are allowed this once, even if they are destructive, as `commandText` spells them. */
  exceptions: string[];
  /** It runs in a throwaway copy, whose files and history are nobody's work. */
  isInCopy: boolean;
}

/** `exceptions` are those of the rules that the command would use up. */
export type Judgement =
  | { verdict: 'allow'; exceptions: string[] }
  | { verdict: 'deny'; reason: string; alternative: string }
  /** `names` are what to remember so that it is not asked about again. */
  | { verdict: 'escalate'; reason: string; names: string[]; exceptions: string[] };

/** Why a part is not allowed. With an alternative it is denied, and otherwise only unlisted. */
interface Objection {
  name: string | null;
  reason: string;
  alternative?: string;
}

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

  const parts = typeof command === 'string' ? splitLine(command) : splitArgv(command);
  const isExcepted = ({ name, doubt }: Part): boolean =>
    doubt === null && name !== null && rules.exceptions.includes(name);
  const context = { ...rules, isInCopy: rules.isInCopy && parts.every(staysInPlace) };
  const known = knownNames(rules);
  const objections = parts
    .filter((part) => !isExcepted(part))
    .flatMap((part) => objectionTo(part, known.has(text) || known.has(part.name ?? text), context) ?? []);

  const denial = objections.find(({ alternative }) => alternative !== undefined);
  if (denial?.alternative) return { verdict: 'deny', reason: denial.reason, alternative: denial.alternative };
  const exceptions = parts.filter(isExcepted).flatMap(({ name }) => name ?? []);
  const [first] = objections;
  if (!first || rules.policy === 'guard') return { verdict: 'allow', exceptions };
  const names = objections.flatMap(({ name }) => name ?? []);
  return {
    verdict: 'escalate',
    reason: first.reason,
    names: names.length < objections.length ? [text] : [...new Set(names)],
    exceptions,
  };
}

/** As the operator is shown it. */
export function commandText(command: ShellCommand): string {
  return typeof command === 'string' ? command.trim() : spell(command.map(literal));
}

/** All that is allowed by its exact spelling. */
function knownNames({ approved, checks }: Rules): Set<string> {
  const checkParts = checks.flatMap((check) => splitLine(check)).flatMap(({ name }) => name ?? []);
  return new Set([...approved, ...checks.map(commandText), ...checkParts]);
}

function objectionTo(part: Part, isKnown: boolean, rules: Rules): Objection | null {
  const { words, name } = part;
  const hazard = hazardOf(part, rules);
  const doubt = part.doubt ?? sideEffectOf(words);
  if (hazard && (hazard.isFarReaching || !rules.isInCopy)) {
    const hasEntry = hazard.isListable && doubt === null && isListed(part, rules);
    if (hazard.isNegotiable && (isKnown || hasEntry)) return null;
    const isAsked = hazard.isNegotiable && rules.policy === 'ask';
    return { name, reason: about(part, hazard.harm), alternative: isAsked ? undefined : hazard.alternative };
  }
  if (isKnown || (doubt === null && (hazard || isListed(part, rules)))) return null;
  return { name, reason: about(part, doubt ?? 'is not listed') };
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
