import { counted, formatDuration, formatUsd } from '../base/quantities.ts';
import type { Estimate } from '../calibration/estimate.ts';
import type { Ending } from '../calibration/run-trials.ts';
import { LINES_OF_LEEWAY, type Rate, type Scores } from '../calibration/score.ts';
import type { Plan } from '../engine/plan.ts';
import { describeSeat } from '../host/roster.ts';
import { sandboxNotices } from '../host/sandbox/disclosure.ts';
import type { Bar, Section } from './chart.ts';
import { oneLine } from './plain.ts';
import { costText, judgeName, percent } from './stats-chart.ts';

export const NOISY_LABELS =
  'Blame is a noisy label. Some of these commits did not bring the bug, and some of the others have bugs that nobody has found. ' +
  'Compare the judges with each other, and trust no gap that lies within the intervals.';

const ENDINGS: Record<Ending, string | null> = {
  finished: null,
  budget:
    'The budget has no room for the next reviews. Run the same command with a higher --budget to go on.',
  'time-limit': 'The time limit is reached. Run the same command with a higher --time-limit to go on.',
  stopped: 'It was stopped. Run the same command to go on.',
};

/** What a calibration is about to do, and what that will cost. */
export function launchSections(plan: Plan, { cases, controls }: Scores, estimates: Estimate[]): Section[] {
  const open = estimates.filter(({ reviews }) => reviews > 0);
  const total = open.reduce((sum, { reviews }) => sum + reviews, 0);
  const done = (cases.length + controls.length) * estimates.length - total;
  const usd = open.reduce((sum, { cost_usd }) => sum + (cost_usd ?? 0), 0);
  const unknown = open.filter(({ cost_usd }) => cost_usd === null);
  const known =
    unknown.length > 0 ? `about ${formatUsd(usd)}, and more that is unknown` : `about ${formatUsd(usd)}`;
  const { budgetUsd } = plan.caps;

  const line = (each: Estimate): string => {
    const seat = plan.seats.find(({ role }) => role === each.role);
    const vendor = (seat && describeSeat(plan, seat).vendor) ?? null;
    const cost =
      each.cost_usd === null
        ? 'no known price yet'
        : `about ${formatUsd(each.cost_usd)}, going by ${counted(each.based_on, 'earlier review')}`;
    return `${judgeName(each)}: ${counted(each.reviews, 'review')}, ${cost}.${vendor ? ` The code goes to ${oneLine(vendor)}.` : ''}`;
  };
  return [
    {
      notes: [
        `Found ${counted(cases.length, 'commit')} that brought a bug, and ${controls.length} that no fix leads back to.`,
      ],
    },
    {
      heading: `${counted(total, 'review')} to pay for: ${total > 0 && unknown.length === open.length ? 'cost unknown' : known}`,
      notes: [
        ...open.map(line),
        ...(done > 0 ? [`${counted(done, 'review')} from an earlier calibration will count.`] : []),
        budgetUsd === null
          ? 'There is no budget. Set one with --budget.'
          : `The budget is ${formatUsd(budgetUsd)}.`,
        ...plan.notices.map((notice) => oneLine(notice)),
        oneLine(`Sandbox: ${sandboxNotices(plan).join('; ')}`),
        ...plan.warnings.map((warning) => oneLine(`Warning: ${warning}`)),
      ],
    },
  ];
}

/** The bugs, so that a person can judge the labels. */
export function caseSection({ cases }: Scores): Section {
  return {
    heading: 'The bugs',
    notes: cases.flatMap(({ commit, fixed_by, fix_subject, file, lines, results }) => {
      const given = Object.entries(results);
      const catchers = given.flatMap(([role, result]) => (result === 'caught' ? role : []));
      const isJudged = given.some(([, result]) => result !== 'pending' && result !== 'failed');
      const verdict = isJudged ? `, caught by ${catchers.join(', ') || 'nobody'}` : '';
      return [
        oneLine(`${commit.slice(0, 7)} ${file}:${lines[0]}${verdict}`),
        `        fixed by ${fixed_by.slice(0, 7)} ${oneLine(fix_subject, 52)}`,
      ];
    }),
  };
}

/** The result of `enbanc calibrate`, for a person. */
export function calibrationChart(scores: Scores, ending: Ending): Section[] {
  const { judges, together, cases } = scores;
  const hasSeveral = judges.filter(({ caught, missed }) => caught + missed > 0).length > 1;
  const compared = together.caught + together.missed;
  const sections = judges.map((judge): Section => {
    const { failed, pending, noticed, unique_catches: unique } = judge;
    const [caught, blocked] = rateBars(judge);
    const alone: Bar = {
      label: 'caught by nobody else',
      share: unique / (compared || 1),
      figure: `${unique} of ${compared}`,
      meaning: 'good',
    };
    return {
      heading: judgeName(judge),
      notes: [
        `${formatDuration(judge.time_ms)}, ${costText(judge)}`,
        ...(noticed > 0
          ? [`It saw ${counted(noticed, 'bug')} and did not block, which counts as a miss.`]
          : []),
        ...(failed > 0
          ? [oneLine(`Left out: ${counted(failed, 'failed review')}. The last: ${judge.failure}`)]
          : []),
        ...(pending > 0 ? [`Left out: ${counted(pending, 'review')} not given yet.`] : []),
      ],
      bars: [caught, ...(hasSeveral ? [alone] : []), blocked],
    };
  });
  const hasFailures = judges.some(({ failed }) => failed > 0);
  const next =
    ENDINGS[ending] ??
    (hasFailures
      ? 'Run the same command to try failed reviews again. One that ended in BLOCKED: needs --fresh.'
      : null);
  const method = `A catch is a blocker within ${LINES_OF_LEEWAY} lines of one that the fix changed. In brackets are 95% intervals.`;
  return [
    ...(cases.length > 0 ? [caseSection(scores)] : []),
    ...sections,
    ...(hasSeveral ? [{ heading: 'All together', bars: rateBars(together) }] : []),
    { notes: [`${method} ${NOISY_LABELS}`] },
    ...(next ? [{ notes: [next] }] : []),
  ];
}

function rateBars(counts: Scores['together']): [Bar, Bar] {
  const bar = (label: string, hits: number, others: number, { share, interval }: Rate): Bar => ({
    label,
    share: share ?? 0,
    figure:
      share === null || interval === null
        ? 'no verdict'
        : `${hits} of ${hits + others}, ${percent(share)} (${Math.round(interval[0] * 100)}–${percent(interval[1])})`,
  });
  return [
    { ...bar('bugs caught', counts.caught, counts.missed, counts.catch_rate), meaning: 'good' },
    {
      ...bar('other commits blocked', counts.controls_blocked, counts.controls_passed, counts.block_rate),
      meaning: 'bad',
    },
  ];
}
