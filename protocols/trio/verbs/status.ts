import { basename } from 'node:path';
import { defineVerb, prose, type Screen } from 'enbanc';
import { boardOf } from '../board.ts';
import type { Liveness } from '../mailbox/liveness.ts';
import { describeProblem } from '../mailbox/problem.ts';
import type { Survey } from '../mailbox/survey.ts';
import { chooseMailbox, mailboxFlags, surveyWithCommits } from './locate.ts';

const WIDTH = 100;
const LOG_LINES = 5;

export const statusVerb = defineVerb({
  summary: 'print the state of a mailbox, even an incomplete one',
  arguments: '[dir]',
  flags: mailboxFlags,
  async run({ args: [folder], flags, printJson, unstable }) {
    const survey = await surveyWithCommits(await chooseMailbox(flags.mailbox ?? folder));
    const size = { cols: process.stdout.columns || WIDTH, logLines: LOG_LINES };
    if (flags.json) printJson({ v: 1, ...survey });
    // `print` would strip the colours.
    else console.log(describeMailbox(await unstable.screen(), survey, size).join('\n'));
    return 0;
  },
});

/** Draws a mailbox. What needs a person comes first, since a short screen cuts off the end. */
export function describeMailbox(
  screen: Screen,
  survey: Survey,
  { cols, logLines }: { cols: number; logLines: number },
): string[] {
  const { tone, glyph, wrap } = screen;
  const { mailbox, mode, status, iteration, max_iterations: cap, mission } = survey;
  const cut = (line: string): string => screen.cut(line, cols);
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
      cut(driverLine(screen, survey.liveness)),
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
    screen.board(boardOf(survey), cols),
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

function driverLine({ tone, glyph }: Screen, { state, heartbeat, phase, pid }: Liveness): string {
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
