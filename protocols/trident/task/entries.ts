import { prose } from 'enbanc';
import type { DesignReply } from '../replies/design.ts';
import type { Learned } from '../replies/reviews.ts';
import { mustFix, type Opinion, type Verdict } from '../rules/gate.ts';
import { blocks, nested, section } from './markdown.ts';
import { cited, designWord, feedbackTable, issueList, reviewText, scoreList } from './review-text.ts';
import { learn } from './reviewer-files.ts';
import type { Task } from './task.ts';
import { currentVersion, designSection } from './version.ts';

/** The reviewers' checklist where the Generator gives none. */
const USUAL_CHECKLIST = [
  'The work does what the request asks, and no more',
  'Every file and function that the design names is as it says',
  'Empty, zero, negative and oversized inputs are handled',
];

export interface Stamp {
  date: string;
  /** The agent and model that played each role. */
  models: Record<string, string>;
}

/** Adds the next version. A field that a revision leaves out, such as the title, keeps its value. */
export function recordDesign({ design }: Task, reply: DesignReply): void {
  const number = currentVersion(design).number + 1;
  const title = reply.changes?.split('\n')[0]?.slice(0, 100) || (number === 1 ? 'First design' : 'Revision');
  design.versions.push({ number, title, body: designSection(reply) });
  design.title = reply.title || design.title;
  design.taskType = reply.task_type;
  design.language = reply.language || design.language;
  design.rootCause = reply.root_cause || design.rootCause;
  design.skills = [...new Set([...design.skills, ...reply.skills])];
  if (design.scoreHistory.length === 0) design.visual = reply.visual;
  if (reply.context || !design.context) design.context = contextText(reply.context ?? {});
}

export function recordDesignReviews(
  task: Task,
  { assessment, opinions }: { assessment: Verdict; opinions: Opinion[] },
  learned: Learned,
  stamp: Stamp,
): void {
  const { number } = currentVersion(task.design);
  const word = designWord(assessment);
  task.design.scoreHistory.push({ version: number, scores: assessment.scores, verdict: word });
  const verdict = prose.bullets([[`Verdict: ${word}.`, assessment.summary].join(' ')]);
  annotate(task, `Discriminator Feedback (v${number})`, blocks(feedbackTable(assessment), verdict));
  recordAssessment(task, `v${number}`, assessment, word, learned);

  for (const opinion of opinions) {
    annotate(task, 'Arbiter Evaluation', reviewText(opinion, designWord(opinion)));
    recordOpinion(task, opinion, { phase: 'design', word: designWord(opinion) }, stamp);
  }
}

export function recordDesignNote(task: Task, operatorNote: string): void {
  if (operatorNote) annotate(task, 'Operator Decision', nested(operatorNote, 4));
}

export function recordAssessment(
  task: Task,
  tag: string,
  assessment: Verdict,
  word: string,
  learned: Learned,
): void {
  const open = mustFix(assessment).map((issue) => `MUST FIX: ${cited(issue)}`);
  const body = blocks(scoreList(assessment.scores), prose.bullets(open.slice(0, 10)));
  task.knowledge = learn(task.knowledge, learned, tag, { title: `${tag} — ${word}`, body });
}

export function recordOpinion(
  { arbiterLog }: Task,
  opinion: Opinion,
  { phase, word }: { phase: string; word: string },
  { date, models }: Stamp,
): void {
  const lines = [
    `- Phase: ${phase}`,
    `- Model: ${models[opinion.role]}`,
    `- Process Quality: ${opinion.processQuality === null ? 'not scored' : `${opinion.processQuality}/10`}`,
    issueList('Issues Found', opinion.issues),
    `- Recommendation: ${word}`,
    `- Reasoning: ${prose.oneLine(opinion.summary)}`,
  ];
  arbiterLog.push({ title: `Review ${arbiterLog.length + 1} — ${date}`, body: lines.join('\n') });
}

function annotate({ design }: Task, title: string, text: string): void {
  const version = currentVersion(design);
  version.body = blocks(version.body, section(4, title, text));
}

function contextText(context: NonNullable<DesignReply['context']>): string {
  const part = (title: string, text: string | undefined): string =>
    section(3, title, nested(text || 'None given.', 3));
  const checklist = context.checklist?.length ? context.checklist : USUAL_CHECKLIST;
  return blocks(
    part('Modified Code (before)', context.modified_code),
    part('Related Code (not modified)', context.related_code),
    part('Pattern Reference', context.pattern_reference),
    section(3, 'Verification Checklist', prose.bullets(checklist.map((item) => `[ ] ${item}`))),
  );
}
