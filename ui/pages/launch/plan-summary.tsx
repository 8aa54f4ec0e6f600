import { Text } from 'ink';
import { type ReactNode, useMemo } from 'react';
import { counted, formatDuration } from '../../../src/base/quantities.ts';
import { checksFolderOf, type Plan, type PlannedTask, workFolder } from '../../../src/engine/plan.ts';
import { gateNotices, gateWarnings } from '../../../src/host/command-gate/disclosure.ts';
import { workingProtocol } from '../../../src/host/launch/choices.ts';
import { sandboxNotices } from '../../../src/host/sandbox/disclosure.ts';
import { columns } from '../../../src/reports/columns.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import {
  capsText,
  gitNotice,
  NO_CHECKS_NOTICE,
  rosterRows,
  SCRIPTED_NOTICE,
  scoringLines,
} from '../../../src/reports/plan.ts';
import { plannedTaskLines } from '../../../src/reports/tasks.ts';
import { wrap } from '../../style/width.ts';
import { Line, Paragraph, Toned, Warning } from '../components/text.tsx';
import { useSize } from '../terminal/context.ts';

const FULL_ACCESS = 'Full access: the agents’ own sandboxes and permission prompts are off.';

interface PlanSummaryProps {
  plan: Plan;
  /** The check was found in the project, not given by the user. */
  isCheckProposed: boolean;
  inWorktree: boolean;
}

/** All that a run will do. */
export function PlanSummary({ plan, isCheckProposed, inWorktree }: PlanSummaryProps): ReactNode {
  const { cols } = useSize();
  const checks = plan.checks.map((check) => oneLine(check)).join('\n');
  const folder = plan.repository.subfolder && (checksFolderOf(plan) || 'the project’s root');
  const warnings = [...(plan.fullAccess ? [FULL_ACCESS] : []), ...plan.warnings, ...gateWarnings(plan)];
  return (
    <>
      <Line>
        <Toned as="strong">enbanc</Toned> ·{' '}
        {[...new Set([plan.protocol, workingProtocol(plan).name])].join(' of ')} · ready to start
      </Line>
      {plan.scripted && <Paragraph text={SCRIPTED_NOTICE} as="attention" />}
      <Line />
      <Fact name="task" text={oneLine(plan.task, 3 * cols)} />
      {plan.tasks && <Fact text={tasksText(plan.tasks, plan.parallel)} />}
      <Fact name="folder" text={oneLine(workFolder(plan))} />
      <Line />
      <Roster plan={plan} />
      <Line />
      {checks ? (
        <Fact name="checks" text={isCheckProposed ? `${checks}  (found in the project)` : checks} />
      ) : (
        <Fact name="checks" text={NO_CHECKS_NOTICE} as="attention" />
      )}
      {checks && folder ? <Fact text={`run in ${oneLine(folder)}`} as="faint" /> : null}
      <Fact name="scoring" text={scoringLines(plan).join('\n')} />
      <Fact
        name="limits"
        text={`${capsText(plan.caps, plan)}, ${formatDuration(plan.timeouts.turnMs)} a turn`}
      />
      <Fact name="shell" text={gateNotices(plan).join('\n')} />
      <Fact name="sandbox" text={sandboxNotices(plan).join('\n')} />
      {(!plan.change || inWorktree) && <Fact name="git" text={plan.commits ?? gitNotice(inWorktree)} />}
      {plan.commits !== null && inWorktree && !plan.tasks && (
        <Fact text="The run gets a folder and a branch of its own." />
      )}
      {[...new Set(plan.notices)].map((text) => (
        <Fact key={text} name="note" text={text} />
      ))}
      {warnings.length > 0 && <Line />}
      {[...new Set(warnings)].map((text) => (
        <Warning key={text} text={text} />
      ))}
      {plan.tasks && <Tasks tasks={plan.tasks} />}
    </>
  );
}

function Fact({
  name = '',
  text,
  as,
}: {
  name?: string;
  text: string;
  as?: 'attention' | 'faint';
}): ReactNode {
  return text === '' ? null : <Paragraph lead={name.padEnd(8)} text={text} as={as} />;
}

/** What a role may use is never cut off: it wraps within its column, or goes below where that is too narrow. */
function Roster({ plan }: { plan: Plan }): ReactNode {
  const { cols } = useSize();
  const rows = rosterRows(plan);
  const leads = columns(rows.map((row) => [...row.slice(0, -1), '|'])).map((line) => line.slice(0, -1));
  return [...rows.entries()].map(([index, row]) => {
    const [lead = '', powers = ''] = [leads[index], row.at(-1)];
    const as = index === 0 ? 'faint' : 'none';
    return cols - lead.length < 16 ? (
      <Paragraph key={index} text={`${row.slice(0, -1).join(', ')}: ${powers}`} as={as} />
    ) : (
      <Paragraph key={index} lead={lead} leadAs={as} text={powers} as={as} />
    );
  });
}

function tasksText(tasks: PlannedTask[], parallel = 1): string {
  const skipped = tasks.filter(({ skip }) => skip).length;
  return `${counted(tasks.length, 'task')}${skipped > 0 ? ` (${skipped} skipped)` : ''}, ${parallel} at a time, listed below`;
}

/** They come last, so that a long list does not bury a warning. */
function Tasks({ tasks }: { tasks: PlannedTask[] }): ReactNode {
  const { cols } = useSize();
  const rows = useMemo(() => {
    const indent = Math.max(...tasks.map(({ id }) => id.length)) + 2;
    return plannedTaskLines(tasks).flatMap((line) =>
      wrap(line.slice(indent), cols - 2, line.slice(0, indent)),
    );
  }, [tasks, cols]);
  return (
    <>
      <Line />
      <Line>
        <Toned as="faint">tasks, as they were read</Toned>
      </Line>
      <Text>{rows.join('\n')}</Text>
    </>
  );
}
