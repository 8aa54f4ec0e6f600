import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { prose, repo, userInput } from 'enbanc';
import { stringify } from 'yaml';
import { untagged } from './discriminator-file.ts';
import { folderOf, GENERATOR_FILE, RECORDS } from './folder.ts';
import { blocks, section } from './markdown.ts';
import { ARCHIVE, firstSuitable, slugOf } from './slug.ts';
import type { Task } from './task.ts';
import { currentVersion, keyPoint } from './version.ts';

/** Moves a task's folder, with whatever else is in it. Returns its new path from the root. */
export async function archiveTask(root: string, { slug }: Task, date: string): Promise<string> {
  const name = firstSuitable(
    `${date}-${slug}`,
    (candidate) => !existsSync(folderOf(root, ARCHIVE, candidate)),
  );
  const destination = folderOf(root, ARCHIVE, name);
  mkdirSync(dirname(destination), { recursive: true });
  renameSync(folderOf(root, slug), destination);

  const path = join(destination, GENERATOR_FILE);
  const marked = userInput
    .readTextFile(path)
    .replace(/^(## Meta\b.*?^[-*] +\**Status\**:\**)[^\n]*/ims, '$1 archived');
  await repo.writeRecordFiles(root, [RECORDS], { [relative(root, path)]: marked });
  return relative(root, destination);
}

export function hasLessons({ knowledge }: Task): boolean {
  return [knowledge.patterns, knowledge.facts, knowledge.blindSpots].some((items) => items.length > 0);
}

/** Writes what the Discriminator learned as a skill that later runs can choose. Returns its path from the root. */
export function writeSkill(root: string, task: Task): string {
  const skills = join(root, '.agents', 'skills');
  const name = firstSuitable(slugOf(task.slug), (candidate) => !existsSync(join(skills, candidate)));
  const path = join(skills, name, 'SKILL.md');
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, skillFile(name, task), { flag: 'wx' });
  return relative(root, path);
}

function skillFile(name: string, { design, knowledge }: Task): string {
  const version = currentVersion(design);
  const description = prose.oneLine(
    `What review taught about this codebase. Use it for work like: ${design.title}`,
  );
  const lessons = {
    'The approach that was chosen': [design.rootCause, keyPoint(version, 'Fix')].filter(Boolean),
    'Patterns to follow': knowledge.patterns,
    'Facts that held then; confirm one before you rely on it': knowledge.facts,
    'Easy to miss': knowledge.blindSpots,
  };
  const sections = Object.entries(lessons)
    .filter(([, items]) => items.length > 0)
    .map(([title, items]) => section(2, title, prose.bullets(items.map(untagged))));
  return `${blocks(`---\n${stringify({ name, description })}---`, section(1, design.title, ...sections))}\n`;
}
