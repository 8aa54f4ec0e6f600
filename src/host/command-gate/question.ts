import { listed } from '../../base/quantities.ts';
import type { Choice, Question } from '../../engine/questions.ts';
import { type Entry, entryLabel } from '../../policy/entries.ts';
import { commandText, type ShellCommand } from '../../policy/judge.ts';

/** A command that someone wants to run. */
export interface GateRequest {
  command: ShellCommand;
  cwd: string;
  /** An external client's name for itself. */
  session: string | null;
  role: string | null;
}

export interface Escalation {
  reason: string;
  /** What an answer for more than this once would allow. */
  names: string[];
  /** The unconfirmed entries that would allow the command. */
  entries: Entry[];
  /** The file that has the project's entries. */
  ruleFile: string;
}

export const ANSWERS = {
  once: { id: 'allow', label: 'Allow once' },
  run: { id: 'allow-run', label: 'Allow for this run' },
  always: { id: 'allow-always', label: 'Always allow in this project' },
  confirm: { id: 'confirm-entry', label: 'Allow, and confirm what is new in the rule file for it' },
  deny: { id: 'deny', label: 'Deny' },
  advise: { id: 'advise', label: 'Deny, and say what to do instead', needs: 'text' },
} as const satisfies Record<string, Choice>;

const LONGEST_HEADLINE = 200;

export function commandQuestion(
  key: string,
  request: GateRequest,
  { reason, names, entries, ruleFile }: Escalation,
): Question {
  const { session, role, cwd } = request;
  const command = commandText(request.command);
  const [firstLine = ''] = command.slice(0, LONGEST_HEADLINE).split('\n', 1);
  const who = session === null ? (role ?? 'A client') : `${role ?? 'A client'} (${session})`;
  const scope = names.join() === command ? 'exactly this command.' : `exactly: ${names.join(' ; ')}`;
  const detail = [
    `$ ${command}`,
    `in ${cwd}`,
    '',
    reason,
    `Allowing it for this run, or always, covers ${scope}`,
    ...(entries.length > 0
      ? [`Added to ${ruleFile} during this run: ${listed(entries.map(entryLabel), entries.length)}`]
      : []),
  ];
  return {
    key,
    kind: 'command',
    role,
    text: visible(`${who} wants to run: ${firstLine}${firstLine === command ? '' : ' …'}`),
    detail: visible(detail.join('\n')),
    choices: Object.values(ANSWERS).filter((choice) => choice !== ANSWERS.confirm || entries.length > 0),
  };
}

/** Screens drop control codes, and the operator must see all that would run. */
function visible(text: string): string {
  return text.replaceAll(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (code) => `\\u{${code.codePointAt(0)?.toString(16)}}`);
}
