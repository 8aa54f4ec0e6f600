import { counted, formatDuration, formatUsd } from '../base/quantities.ts';
import { agentLabel } from '../engine/controls/command.ts';
import type { Judge } from '../runs/stats/judging.ts';
import type { ProjectStats } from '../runs/stats/project-stats.ts';
import type { JudgeStats } from '../runs/stats/tally.ts';
import type { Bar, Section } from './chart.ts';
import { oneLine } from './plain.ts';

const MOST_NAMED = 10;

/** `enbanc stats`, for a person. */
export function statsChart({ runs, judges, damaged }: ProjectStats): Section[] {
  const faults = damaged
    .slice(0, MOST_NAMED)
    .map(({ id, error }) => oneLine(`${id} is left out: ${error}`, 800));
  if (damaged.length > MOST_NAMED)
    faults.push(`So are ${damaged.length - MOST_NAMED} more. --json names them.`);
  const closing = faults.length > 0 ? [{ notes: faults }] : [];
  if (judges.length === 0) {
    const next = 'Try `enbanc review`, or `enbanc calibrate` to test judges on its old bugs.';
    return [{ notes: [`No judge has reviewed anything in this project yet. ${next}`] }, ...closing];
  }
  const scale = Math.max(1, ...judges.flatMap(({ blockers, false_findings }) => [blockers, false_findings]));
  return [
    { notes: [`${counted(judges.length, 'judge')} in ${counted(runs, 'run')}.`] },
    ...judges.map((judge) => judgeSection(judge, judges, scale)),
    { notes: ['This shows what judges found, and not what they missed. `enbanc calibrate` measures that.'] },
    ...closing,
  ];
}

/** `security (codex gpt-5)` */
export function judgeName(judge: Judge): string {
  return oneLine(`${judge.role} (${agentLabel(judge)})`);
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** A sum that leaves out turns is a lower bound. */
export function costText({
  cost_usd,
  unpriced_turns,
}: Pick<JudgeStats, 'cost_usd' | 'unpriced_turns'>): string {
  if (cost_usd === null) return 'cost unknown';
  return (
    formatUsd(cost_usd) +
    (unpriced_turns > 0 ? ` and ${counted(unpriced_turns, 'turn')} of unknown cost` : '')
  );
}

function judgeSection(judge: JudgeStats, all: JudgeStats[], scale: number): Section {
  const { reviews, failures, unique_blockers: unique, gates, gates_decided: decided, cost_usd: usd } = judge;
  const count = (label: string, value: number, meaning?: Bar['meaning']): Bar => ({
    label,
    share: value / scale,
    figure: String(value),
    meaning,
  });
  const price = usd && unique > 0 && judge.unpriced_turns === 0 ? `, ${formatUsd(usd / unique)} each` : '';
  const work = [
    counted(reviews, 'review'),
    ...(failures > 0 ? [counted(failures, 'failed turn')] : []),
    formatDuration(judge.time_ms),
    costText(judge),
  ];
  const shortName = (other: Judge): string =>
    all.filter(({ role }) => role === other.role).length > 1
      ? oneLine(`${other.role} ${other.model ?? other.agent}`)
      : oneLine(other.role);
  return {
    heading: judgeName(judge),
    notes: [work.join(', ')],
    bars: [
      count('blockers', judge.blockers),
      { ...count('raised by nobody else', unique, 'good'), figure: `${unique}${price}` },
      count('proved', judge.proved_blockers, 'good'),
      count('waived as false', judge.false_findings, 'bad'),
      { label: 'gates that it decided', share: decided / (gates || 1), figure: `${decided} of ${gates}` },
      ...judge.agreement.map((other) => ({
        label: `agrees with ${shortName(other)}`,
        share: other.agreed / other.shared,
        figure: `${other.agreed} of ${other.shared}`,
      })),
    ],
  };
}
