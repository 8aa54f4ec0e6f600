import { prose } from 'enbanc';
import { proseOf, sectionText } from './markdown.ts';

const HEADING = /^\s*#{1,6}\s/;
const PROFILE = /^\s*profile\s*:\s*(\w+)\s*$/im;
const SECTIONS = ['## Definition of done', '## Constraints'];
const EMPTY_SECTIONS = /##\s+Definition\s+of\s+done\s+##\s+Constraints\s*$/i;

/** A task that is already written as a goal stays as it is. */
export function goalFile(task: string): string {
  const text = task.trim();
  if (/^#\s*goal\b/i.test(text)) return `${text}\n`;
  const head = PROFILE.test(text) ? '# Goal' : '# Goal\nprofile: software';
  const missing = SECTIONS.filter((heading) => !text.toLowerCase().includes(heading.toLowerCase()));
  return `${[head, text, ...missing].filter(Boolean).join('\n\n')}\n`;
}

/** A goal as a run's task, which is named and listed by its first words. */
export function taskOf(goal: string): string {
  const mission = missionOf(goal);
  const body = goal
    .replace(/^\s*#\s*goal\s*$/im, '')
    .replace(PROFILE, '')
    .replace(EMPTY_SECTIONS, '')
    .trim();
  return prose.oneLine(body).startsWith(mission) ? body : `${mission}\n\n${body}`;
}

/** The first sentence of the mission. Empty for a goal that is only headings. */
export function missionOf(goal: string): string {
  const [paragraph = ''] = paragraphsOf(sectionText(goal, /^mission\b/i) || goal);
  return /^.*?[.!?](?=\s|$)/.exec(paragraph)?.[0] ?? paragraph;
}

/** Other tools cut the sentence a little differently, so any sentence or line of the goal will do. */
export function statesMission(goal: string, mission: string): boolean {
  const bare = (text: string): string =>
    prose
      .oneLine(text)
      .replace(/[.!?]$/, '')
      .toLowerCase();
  const wanted = bare(mission);
  const parts = [...paragraphsOf(goal), ...goal.split('\n').map((line) => line.replace(HEADING, ''))];
  return parts.some((part) => ['.', '!', '?'].some((end) => `${bare(part)}.`.includes(wanted + end)));
}

/** Whether the task asks for nothing but this goal: it is the whole file, or its mission. */
export function isGoalOf(goal: string, task: string): boolean {
  const [opening = ''] = goal.split(/^\s*##\s/m);
  const forms = [goal, paragraphsOf(opening).join(' '), sectionText(goal, /^mission\b/i)].map(prose.oneLine);
  return [task, goalFile(task)].some((text) => forms.includes(prose.oneLine(text)));
}

export function isDataGoal(goal: string): boolean {
  return PROFILE.exec(goal)?.[1]?.toLowerCase() === 'data';
}

function paragraphsOf(goal: string): string[] {
  const lines = proseOf(goal).map(({ text }) =>
    HEADING.test(text) || PROFILE.test(text) ? '' : text.trim(),
  );
  return lines.join('\n').split('\n\n').map(prose.oneLine).filter(Boolean);
}
