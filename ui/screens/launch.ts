import { formatDuration } from '../../src/base/quantities.ts';
import { checksFolderOf, type Plan, workFolder } from '../../src/engine/plan.ts';
import { gateNotices, gateWarnings } from '../../src/host/command-gate/disclosure.ts';
import { sandboxNotices } from '../../src/host/sandbox/disclosure.ts';
import { columns } from '../../src/reports/columns.ts';
import { oneLine, plain } from '../../src/reports/plain.ts';
import {
  capsText,
  gitNotice,
  NO_CHECKS_NOTICE,
  rosterRows,
  SCRIPTED_NOTICE,
} from '../../src/reports/plan.ts';
import { prompt } from '../dialogs/dialog.ts';
import { glyph, tone } from '../style/tone.ts';
import { wrap } from '../style/width.ts';
import { showPage } from './page.tsx';

const CHECK_INTRO = 'A shell line that must pass before any work is accepted. Empty means no check.';

interface LaunchContext {
  /** The check was found in the project, not given by the user. */
  isCheckProposed: boolean;
  inWorktree: boolean;
}

/** Shows what a run will do before anything is spent. Null when the user cancels. */
export function confirmLaunch(proposed: Plan, context: LaunchContext): Promise<Plan | null> {
  let plan = proposed;
  let scroll = 0;
  const setCheck = (line: string): void => {
    const checksFolder = plan.checks.length === 0 ? plan.repository.subfolder : plan.checksFolder;
    plan = { ...plan, checks: [line, ...plan.checks.slice(1)].filter(Boolean), checksFolder };
  };
  return showPage<Plan | null>(({ finish, open }) => ({
    lines({ cols, rows }) {
      const lines = launchLines(
        plan,
        { ...context, isCheckProposed: context.isCheckProposed && plan === proposed },
        cols,
      );
      scroll = Math.max(0, Math.min(scroll, lines.length - rows));
      const isCut = lines.length - scroll > rows;
      return isCut
        ? [...lines.slice(scroll, scroll + rows - 1), tone.attention('↓ more')]
        : lines.slice(scroll);
    },
    hints: [
      { key: '⏎', label: 'start', rank: 1 },
      { key: 'c', label: 'change the check' },
      { key: 'Esc', label: 'cancel', rank: 1 },
    ],
    press({ name }) {
      if (name === 'enter') finish(plan);
      if (name === 'escape' || name === 'q' || name === 'ctrl+c') finish(null);
      if (name === 'c') {
        open(prompt('Check', CHECK_INTRO, setCheck, { value: plan.checks[0], mayBeEmpty: true }));
      }
      if (name === 'down') scroll++;
      if (name === 'up') scroll--;
    },
  }));
}

function launchLines(plan: Plan, { isCheckProposed, inWorktree }: LaunchContext, width: number): string[] {
  const field = (name: string, text: string): string[] => wrap(text, width, tone.faint(name.padEnd(8)));
  const warning = (text: string): string[] => wrap(plain(text), width, `${tone.attention(glyph.warning)} `);
  const checks = plan.checks.map((check) => oneLine(check)).join('\n');
  const folder = plan.repository.subfolder && (checksFolderOf(plan) || 'the project’s root');
  const proposal = isCheckProposed ? tone.faint('  (found in the project)') : '';
  return [
    `${tone.strong('enbanc')} · ${plan.protocol} · ready to start`,
    ...(plan.scripted ? wrap(SCRIPTED_NOTICE, width).map(tone.attention) : []),
    '',
    ...field('task', oneLine(plan.task, 3 * width)),
    ...field('folder', oneLine(workFolder(plan))),
    '',
    ...roster(plan, width),
    '',
    ...field('checks', checks ? checks + proposal : tone.attention(NO_CHECKS_NOTICE)),
    ...(checks && folder ? field('', tone.faint(`run in ${oneLine(folder)}`)) : []),
    ...field('limits', `${capsText(plan.caps)}, ${formatDuration(plan.timeouts.turnMs)} a turn`),
    ...field('shell', plain(gateNotices(plan).join('\n'))),
    ...field('sandbox', plain(sandboxNotices(plan).join('\n'))),
    ...(plan.change && !inWorktree ? [] : field('git', plan.commits ?? gitNotice(inWorktree))),
    ...(plan.commits !== null && inWorktree
      ? field('', 'The run gets a folder and a branch of its own.')
      : []),
    ...plan.notices.flatMap((notice) => field('note', plain(notice))),
    '',
    ...(plan.fullAccess
      ? warning('Full access: the agents’ own sandboxes and permission prompts are off.')
      : []),
    ...[...plan.warnings, ...gateWarnings(plan)].flatMap(warning),
  ];
}

/** What a role may use is never cut off: on a narrow screen it wraps within its column. */
function roster(plan: Plan, width: number): string[] {
  const rows = rosterRows(plan);
  const leads = columns(rows.map((row) => [...row.slice(0, -1), '|'])).map((line) => line.slice(0, -1));
  const [heading = '', ...lines] = rows.flatMap((row, index) => wrap(row.at(-1) ?? '', width, leads[index]));
  return [tone.faint(heading), ...lines];
}
