import { counted, formatDuration, listed } from '../base/quantities.ts';
import { agentLabel } from '../engine/controls/command.ts';
import type { CheckResult } from '../engine/evidence-vocabulary.ts';
import { citeFinding } from '../engine/findings/ledger.ts';
import { ownFindingsOf } from '../engine/findings/own-findings.ts';
import { evidenceLines, proofStanding } from '../engine/gate/evidence-lines.ts';
import type { Event, EventOf } from '../engine/journal/events.ts';
import { recoveryCommand } from '../engine/recovery.ts';
import { taskIdIn } from '../engine/state/tasks.ts';
import type { Candidate } from '../engine/vocabulary.ts';
import { clockTime, gateResult, vote } from './facts.ts';
import { jsonLine, oneLine, plain } from './plain.ts';
import { capsText, planLines } from './plan.ts';

/** Prints events as headless runs and `enbanc logs` do. */
export function printEvents(
  events: Event[],
  json: boolean,
  stream: NodeJS.WritableStream = process.stdout,
): void {
  for (const event of events) stream.write(json ? `${jsonLine(event)}\n` : progressText(event));
}

/** Empty for an event that tells a person nothing. */
function progressText(event: Event): string {
  const time = new Date(event.at).toTimeString().slice(0, 8);
  const [first, ...rest] = describeEvent(event).map(plain);
  if (first === undefined) return '';
  return [
    `${time}  ${first}`,
    ...rest.map((line) => `${' '.repeat(time.length)}    ${line}`.trimEnd()),
    '',
  ].join('\n');
}

export function describeEvent(event: Event): string[] {
  switch (event.type) {
    case 'run.started':
      return [`${event.run} started (${event.plan.protocol})`, ...planLines(event.plan)];
    case 'run.finished':
      return [`finished: ${event.outcome}`];
    case 'run.reopened':
      return ['reopened'];
    case 'warning.raised':
      return [`warning: ${event.text}`];
    case 'step.held':
      return [`paused before ${event.label}`];
    case 'steps.superseded':
      return [`going back: ${event.why}`];
    case 'question.asked':
      return [`${event.id} needs you: ${oneLine(event.text)}`];
    case 'question.answered':
      return [`operator: ${event.id} answered with ${event.choice}`];
    case 'question.withdrawn':
      return [`${event.id} withdrawn`];
    case 'command.judged':
      return [
        oneLine(
          `${event.role ?? 'a client'}: ${event.allowed ? 'allowed' : 'denied'} ${event.line} (${event.reason})`,
        ),
      ];
    case 'checks.finished':
      return ['checks', ...event.checks.map(checkLine)];
    case 'submission.examined': {
      const { key, label, files, checks } = event.submission;
      // A bare number would not say what it counts.
      const kind = /^\d+$/.test(label) ? `${taskIdIn(key) ? 'task' : 'candidate'} ` : '';
      return [
        `${kind}${oneLine(label)}: ${counted(files.length, 'file')} for review`,
        ...checks.map(checkLine),
        ...doubtLines(event.submission),
      ];
    }
    case 'submission.decided':
      return [
        `gate${ofTask(event.key)} ${gateResult({ ...event, passed: event.override?.passed ?? event.decision.passed })}`,
      ];
    case 'submission.picked':
      return event.why.split('\n');
    case 'task.started':
      return [`task ${event.task} started`];
    case 'task.merged':
      return event.setback ? [`task ${event.task} goes back: ${oneLine(event.setback)}`] : [];
    case 'task.passed':
      return [`task ${event.task} passed`];
    case 'task.failed':
    case 'task.skipped':
      return [
        `task ${event.task} ${event.type === 'task.failed' ? 'failed' : 'is skipped'}: ${oneLine(event.why)}`,
      ];
    case 'baseline.checked':
      return ['checks before any work', ...event.checks.map(checkLine)];
    case 'iteration.started':
      return [`iteration ${event.iteration}${event.label ? `: ${event.label.name}` : ''}`];
    case 'candidate.examined': {
      const { files, checks, tree } = event.candidate;
      return [
        `candidate ${tree.slice(0, 7)}: ${counted(files.length, 'file')} changed`,
        ...checks.map(checkLine),
        ...doubtLines(event.candidate),
      ];
    }
    case 'proof.finished':
      return [oneLine(`proof of ${event.id}: ${proofStanding(event)}`)];
    case 'candidate.restored':
      return [
        `files of iteration ${event.iteration} restored; to get a replaced one back: ${recoveryCommand(event.replaced, event.paths)}`,
      ];
    case 'files.edited':
      return [`you changed ${oneLine(listed(event.paths))}`];
    case 'commit.made':
      return [`committed ${event.commit.slice(0, 7)} ${oneLine(event.subject)}`];
    case 'commit.refused':
      return ['the commit was refused', checkLine(event.check)];
    case 'gate.reached':
      return gateReached(event);
    case 'gate.decided':
      return [`gate ${gateResult(event)}`];
    case 'turn.started':
      if (event.takenFrom)
        return [`${event.role} has judged these files in ${event.takenFrom}, so that review counts`];
      return [`${event.role} started (${agentLabel(event)})`];
    case 'turn.finished':
      return turnFinished(event);
    case 'role.fell-back':
      return [`${event.role} is rate-limited, and falls back to ${agentLabel(event)}`];
    case 'role.waiting':
      return [`${event.role} is rate-limited, and waits until ${clockTime(new Date(event.until))}`];
    case 'turn.failed':
      return [`${event.role} gave no result (${event.failure.kind}): ${oneLine(event.failure.message)}`];
    default:
      return operatorAction(event).map((action) => `operator: ${action}`);
  }
}

/** What the operator did, for an event that records it. */
export function operatorAction(event: Event): string[] {
  switch (event.type) {
    case 'operator.paused':
    case 'operator.continued':
    case 'operator.froze':
    case 'operator.thawed':
    case 'operator.stepped':
    case 'operator.stopped':
      return [event.type.replace('operator.', '')];
    case 'run.amended':
      return [`added to the task: ${oneLine(event.text)}`];
    case 'result.committed':
      return [`took the result as the commit ${event.commit.slice(0, 7)}`];
    case 'result.pushed':
      return [`pushed ${event.commit.slice(0, 7)} to ${oneLine(event.branch)}: ${oneLine(event.url)}`];
    case 'operator.set-break':
      return [`set the break to ${event.mode}`];
    case 'operator.released-gate':
      return [`let the gate of iteration ${event.iteration} take effect`];
    case 'operator.overrode':
      return [
        `overrode iteration ${event.iteration} to ${event.passed ? 'pass' : 'fail'}: ${oneLine(event.reason)}`,
      ];
    case 'operator.noted':
      return [`${event.interrupts ? 'message' : 'note'} for ${event.role}: ${oneLine(event.text)}`];
    case 'operator.commented':
      return [`commented: ${oneLine(citeFinding(event.finding))}`];
    case 'operator.retried':
      return [`retried ${event.role}`];
    case 'operator.reassigned':
      return [`gave ${event.role} to ${agentLabel(event)}`];
    case 'operator.seated':
      return [`asked ${event.seat.role} (${agentLabel(event.seat)}) for a second opinion`];
    case 'operator.convened':
      return [`asked for the judges of iteration ${event.iteration}`];
    case 'operator.changed-caps':
      return [`limits are now ${capsText(event.caps)}`];
    case 'operator.waived':
      return [`waived ${event.id}${event.isFalse ? ' as untrue' : ''}: ${oneLine(event.reason)}`];
    case 'operator.allowed':
      return [`allowed ${oneLine(event.what.join('; '))}`];
    case 'operator.sent-back':
      return [`sent iteration ${event.iteration} back: ${oneLine(event.explanation)}`];
    case 'protocol.reloaded':
      return ['reloaded the protocol’s code'];
    case 'operator.acted':
      return [event.action];
    case 'operator.picked':
      return [`picked candidate ${oneLine(event.label)}`];
    case 'operator.rewound':
      return [`rewound to iteration ${event.iteration}`];
    default:
      return [];
  }
}

function doubtLines(candidate: Candidate): string[] {
  return [
    ...evidenceLines(candidate),
    ...ownFindingsOf(candidate).map((finding) => oneLine(`for the reviewers: ${citeFinding(finding)}`, 600)),
    ...candidate.tampering.map(({ path, summary }) => oneLine(`possible tampering: ${path}: ${summary}`)),
  ];
}

function ofTask(key: string): string {
  const id = taskIdIn(key);
  return id ? ` of task ${id}` : '';
}

function checkLine({ command, passed, ending }: CheckResult): string {
  return passed ? `green: ${command}` : `red: ${command} (${ending})`;
}

function gateReached({ decision, hold }: EventOf<'gate.reached'>): string[] {
  const warnings = decision.warnings.map((warning) => `warning: ${warning}`);
  const heading = decision.dissent ? 'at the gate, with dissent' : 'at the gate';
  if (hold) {
    return [
      `paused ${heading}; it would ${decision.passed ? 'pass' : 'block'}: ${decision.explanation}`,
      ...warnings,
    ];
  }
  return decision.dissent || warnings.length > 0 ? [heading, ...warnings] : [];
}

function turnFinished({ role, review, elapsedMs }: EventOf<'turn.finished'>): string[] {
  const done = `${role} done in ${formatDuration(elapsedMs)}`;
  if (!review) return [done];
  const findings = review.findings.map((finding) => {
    const weight = finding.blocking ? 'blocking' : 'minor';
    return `${finding.waived ? 'waived' : weight}: ${oneLine(citeFinding(finding))}${finding.unverified ? ` (unverified: ${finding.unverified})` : ''}`;
  });
  const rulings = (review.rulings ?? []).map(({ id, stands, why = '' }) =>
    oneLine(`${stands ? 'stands' : 'closed'}: [${id}] ${why}`),
  );
  const said = [vote(review), oneLine(review.summary)].filter(Boolean).join('. ');
  return [`${done}: ${said}`, ...findings, ...rulings];
}
