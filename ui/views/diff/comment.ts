import type { RunState } from '../../../src/engine/state/state.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { inReplay, onceFinished, onceTaskEnded } from '../../actions/availability.ts';
import type { CodeLine, FilePatch } from '../../diff/patch.ts';
import { send } from '../../state/commands.ts';
import { openPrompt } from '../../state/dialog.ts';
import { getUi } from '../../state/ui.ts';
import { latestTree, lineAtCursor, reading } from './reading.ts';

const LONGEST_QUOTE = 200;

/** Asks for a comment on the line under the cursor. It becomes a blocking finding. */
export function openComment(): void {
  const target = codeAtCursor();
  if (!target) return;
  const { file, code } = target;
  const { tree } = reading.get();
  const task = getUi().task?.id;
  const line = code.sign === '-' ? nearestKeptLine(file, code) : code.number;
  const quote = `"${oneLine(code.raw, LONGEST_QUOTE)}"`;
  openPrompt((run) => {
    // In other work than the latest, the number may be that of another line by now.
    const isLatest = tree === latestTree(run);
    const about =
      code.sign === '-' ? `About the removed line ${quote}: ` : isLatest ? '' : `About the line ${quote}: `;
    return (
      onceFinished(run) ??
      onceTaskEnded(run, task) ?? {
        title: `Comment on ${file.path}:${line}`,
        intro:
          `${code.sign} ${oneLine(code.raw, LONGEST_QUOTE)}\n\nIt is a blocking finding: the work cannot pass while it is open.`.trimStart(),
        subject: isLatest ? undefined : 'There is newer work than this diff, so the line will be quoted.',
        submit: (text) => send({ name: 'comment', file: file.path, line, text: about + text, task }),
      }
    );
  });
}

export function whyNoComment(run: RunState): string | null {
  const ended = run.plan.tasks
    ? (onceTaskEnded(run, getUi().task?.id) ?? onceFinished(run))
    : run.outcome && `${onceFinished(run)} Amend it to ask for more.`;
  return inReplay() ?? ended ?? (codeAtCursor() ? null : 'Move the cursor to a line of code first.');
}

/** From a finding, the line that it stands under. */
function codeAtCursor(): { file: FilePatch; code: CodeLine } | undefined {
  let offset = 0;
  while (lineAtCursor(offset)?.kind === 'finding') offset--;
  const line = lineAtCursor(offset);
  return line?.kind === 'code' ? line : undefined;
}

/** The line of the new file that follows a removed one, or at the file's end the one before it. */
function nearestKeptLine({ hunks }: FilePatch, removed: CodeLine): number {
  const kept =
    hunks.find(({ lines }) => lines.includes(removed))?.lines.filter(({ sign }) => sign !== '-') ?? [];
  return (kept.find(({ number }) => number >= removed.number) ?? kept.at(-1))?.number ?? 1;
}
