import { basename } from 'node:path';
import { prose } from 'enbanc';
import { boardOf } from '../board.ts';
import type { Liveness } from '../mailbox/liveness.ts';
import { describeProblem } from '../mailbox/problem.ts';
import type { Survey } from '../mailbox/survey.ts';

/** What needs a person comes first, since a short screen cuts the end. */
export function describeMailbox(
  survey: Survey,
  { cols, logLines }: { cols: number; logLines: number },
): string[] {
  const { mailbox, mode, status, iteration, max_iterations: cap, mission } = survey;
  const cut = (line: string): string => exactly(line, cols).trimEnd();
  const titled = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [tone.strong(title), ...lines] : [];
  const place = `iteration ${iteration ?? '?'}${cap === null ? '' : `/${cap}`}`;
  const steps = (survey.human_check ?? '').split('\n').filter((line) => line.trim() !== '');
  const entries = survey.log.slice(Math.max(survey.log.length - logLines, 0));
  const sections = [
    [
      cut(
        `${tone.strong(prose.plainLine(basename(mailbox)))}   ${prose.plainLine(status ?? 'no status')}   ${place}   ${mode}`,
      ),
      cut(driverLine(survey.liveness)),
      ...(mission ? [cut(prose.plainLine(mission))] : []),
      cut(verdictLine(survey)),
    ],
    titled(
      'PROBLEMS',
      survey.problems.flatMap((problem) =>
        wrap(prose.plainLine(describeProblem(problem)), cols, `${tone.bad(glyph.fail)} `),
      ),
    ),
    titled(
      'HUMAN CHECK',
      steps.flatMap((line) => wrap(prose.plainLine(line), cols)),
    ),
    boardLines(boardOf(survey), cols).map((line) => line.trimEnd()),
    titled(
      'LOG',
      entries.map((entry) =>
        cut(prose.plainLine(`${entry.iteration ?? '?'} ${entry.role ?? '?'}: ${entry.text}`)),
      ),
    ),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index === 0 ? lines : ['', ...lines]));
}

function driverLine({ state, heartbeat, phase, pid }: Liveness): string {
  const beat = `heartbeat: ${heartbeat ?? 'none'}`;
  if (state === 'orphaned') return `${tone.bad(glyph.fail)} orphaned: its driver died at work (${beat})`;
  if (state === 'idle') return `${tone.faint(glyph.idle)} no driver (${beat})`;
  return `${tone.accent(glyph.working)} live: ${prose.plainLine(phase ?? 'at work')}${pid ? `, pid ${pid}` : ''} (${beat})`;
}

function verdictLine({ verdict, apparent_verdict: apparent, scope, paths }: Survey): string {
  if (verdict === null)
    return apparent
      ? `verdict: unreadable, though it seems to say ${prose.plainLine(apparent)}`
      : 'no verdict yet';
  return prose.plainLine(`verdict: ${verdict}${scope ? `, scope ${scope} ${paths.join(', ')}` : ''}`);
}
