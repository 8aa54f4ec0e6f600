import { prompts, prose } from 'enbanc';
import type { DesignReply } from './replies/design.ts';
import { scored } from './rules/dimensions.ts';
import type { Reviews } from './rules/gate.ts';
import { isUnverified, LAST_ROUND, type Submission } from './rules/strikes.ts';
import { verdictsIn } from './task/apply-log.ts';
import { scoresIn, scoreTable } from './task/generator-file.ts';
import { blocks, nested, outline, section, table, tableIn } from './task/markdown.ts';
import { scoreList } from './task/review-text.ts';
import type { Task, Version } from './task/task.ts';
import { currentVersion, diagramIn, keyPoint, plannedFiles } from './task/version.ts';

/** `operatorNote` says what the operator did. It is empty if the reviewers passed the design. */
export function convergenceReport(
  { slug, design }: Task,
  reviews: Reviews,
  draft: DesignReply,
  operatorNote: string,
): string {
  const version = currentVersion(design);
  const files = plannedFiles(version);
  const quality = reviews.opinions[0]?.processQuality;
  const facts = [`${slug} is ready after ${prose.counted(version.number, 'version')}.`, operatorNote];
  if (quality) facts.push(`The Arbiter gives the process ${quality}/10.`);
  return section(
    1,
    `Convergence Report — ${design.title}`,
    facts.filter(Boolean).join(' '),
    scoreTable(design),
    part('Design', nested(draft.summary || opening(draft.design), 2)),
    keyPoints({
      Problem: keyPoint(version, 'Problem'),
      'Root Cause': design.rootCause,
      Fix: keyPoint(version, 'Fix'),
      Scope: keyPoint(version, 'Scope'),
      Risk: keyPoint(version, 'Risk'),
    }),
    diagram(version, slug, files),
    part('Files to touch', prose.bullets(files.map(({ path, change }) => `${path}: ${change}`))),
    `Next: \`enbanc trident apply ${slug}\``,
  );
}

export function completionReport(task: Task, submissions: Submission[]): string {
  const { slug, design } = task;
  const version = currentVersion(design);
  const { round, candidate, reviews, operatorNote } = submissions.at(-1) as Submission;
  const account = submissions.findLast((submission) => submission.account)?.account ?? '';
  const checks = candidate.checks.map(({ command, passed }) => `${command} ${passed ? 'passed' : 'failed'}`);
  return section(
    1,
    `Completion Report — ${design.title}`,
    `${slug} is done in round ${round}. ${operatorNote}`.trim(),
    part('Rounds', roundResults(task)),
    part(isUnverified(reviews) ? 'Final scores (unverified)' : 'Final scores', finalScores(task)),
    part('What was built, in the Generator’s words', nested(account, 2)),
    keyPoints({
      Problem: keyPoint(version, 'Problem'),
      Fix: keyPoint(version, 'Fix'),
      'Files Changed': prose.listed(candidate.files.map(({ path }) => path)),
      Tests: checks.join('; ') || 'no checks were given',
      Risk: keyPoint(version, 'Risk'),
    }),
    diagram(version, slug, candidate.files),
    part('Changed files', prompts.fileList(candidate.files)),
    `Next: \`enbanc trident archive ${slug}\``,
  );
}

export function archiveReport(task: Task, location: string): string {
  const { number } = currentVersion(task.design);
  return section(
    1,
    `Archive Report — ${task.design.title}`,
    `${task.slug} took ${prose.counted(number, 'design version')}, and is now in ${location}.`,
    part('Rounds', roundResults(task)),
    part('Final scores', finalScores(task)),
  );
}

function roundResults({ applyLog }: Task): string {
  const rounds = applyLog?.rounds ?? [];
  return prose.bullets(
    rounds.map((round, index) => `Round ${index + 1}: ${verdictsIn(round).join(', ') || 'no verdict'}`),
  );
}

/** The latest scores of the code, or of the design if no code was scored. */
function finalScores({ design, applyLog }: Task): string {
  const entries = outline(blocks(...(applyLog?.rounds ?? [])), 3).sections;
  const ofCode = entries
    .filter(({ title }) => /review/i.test(title))
    .map(({ body }) => scoresIn(tableIn(body), 1));
  const all = [...design.scoreHistory.map(({ scores }) => scores), ...ofCode];
  const latest = all.findLast((scores) => scored(scores).length > 0) ?? {};
  const isOutOfDate = applyLog?.rounds.length === LAST_ROUND && latest !== ofCode.at(-1);
  return blocks(
    isOutOfDate ? 'The last review gave no scores. These are from an earlier one.' : '',
    scoreList(latest),
  );
}

function keyPoints(points: Record<string, string>): string {
  const rows = Object.entries(points).filter(([, text]) => text !== '');
  return rows.length > 0 ? table([['Key point', 'In short'], ...rows]) : '';
}

/** The Generator's diagram, or else the files as a tree. */
function diagram(version: Version, slug: string, files: { path: string }[]): string {
  const branches = files
    .slice(0, 20)
    .map(({ path }, index, all) => `${index === all.length - 1 ? '└' : '├'}─ ${path}`);
  return diagramIn(version) || (files.length > 0 ? prompts.fenced([slug, ...branches].join('\n')) : '');
}

function part(title: string, body: string): string {
  return body && section(2, title, body);
}

function opening(text: string): string {
  return text.split('\n').slice(0, 12).join('\n');
}
