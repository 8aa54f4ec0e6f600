import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { repo } from 'enbanc';
import { readRecord, USUAL_FOLDER } from './folder.ts';

const GUIDES = ['GOALS', 'AGENTS', 'ARCHITECTURE', 'CONVENTIONS', 'CONTRACTS', 'MEMORY'];
const MOST_LESSONS = 5;
/** In characters. */
const LONGEST_LESSON = 4000;

/** What the user has written in `ops/` for agents to read. */
export function findGuides(root: string, isRecord: (path: string) => boolean): string[] {
  const paths = GUIDES.map((name) => `${USUAL_FOLDER}/${name}.md`);
  return paths.filter((path) => !isRecord(path) && readRecord(root, path) !== null);
}

/** The shared memory, and the lessons and decisions that have most words in common with the goal. */
export function findLessons(root: string, folder: string, goal: string): string {
  const wanted = wordsOf(goal);
  const relevant = [...new Set([USUAL_FOLDER, folder])]
    .flatMap((parent) => [...filesIn(root, `${parent}/solutions`), ...filesIn(root, `${parent}/decisions`)])
    .map((path) => readRecord(root, path) ?? '')
    .map((text) => ({ text, shared: [...wordsOf(text)].filter((word) => wanted.has(word)).length }))
    .filter(({ shared }) => shared > 0)
    .sort((first, second) => second.shared - first.shared)
    .slice(0, MOST_LESSONS);
  const memory = readRecord(root, `${folder}/MEMORY.md`) ?? '';
  return [memory, ...relevant.map(({ text }) => text)]
    .map((text) => text.slice(0, LONGEST_LESSON))
    .join('\n\n')
    .trim();
}

function filesIn(root: string, folder: string): string[] {
  const names = repo.statsAt(root, folder)?.isDirectory() ? readdirSync(join(root, folder)) : [];
  return names.filter((name) => name.endsWith('.md')).map((name) => `${folder}/${name}`);
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu));
}
