import { join } from 'node:path';
import { z } from 'zod';
import { parseInput } from '../../engine/parse-input.ts';
import { suggestion } from '../../engine/suggestion.ts';
import { readTextFile } from '../../engine/text-file.ts';
import { errorCode, errorMessage, UsageError } from '../../engine/usage-error.ts';
import { BUILT_IN_RUBRIC, parseRubric, rubricSchema, type WrittenRubric } from './rubric.ts';

/** Rubrics as found. Only the one that is chosen gets validated. */
export const rubricListSchema = z.array(z.looseObject({}));

export interface RubricSource {
  where: string;
  rubrics: z.infer<typeof rubricListSchema>;
  /** Other tools read this file too, so a key that is unknown here may be theirs. */
  shared: boolean;
}

export interface ChosenRubric {
  rubric: WrittenRubric;
  /** Names the rubric and its file, for messages. */
  where: string;
  warnings: string[];
}

/** Finds and validates a rubric. A later source replaces an earlier one's rubric of the same id whole. */
export function chooseRubric(id: string, askedBy: string, sources: RubricSource[]): ChosenRubric {
  const all = sources.flatMap((source) => source.rubrics.map((fields) => ({ source, fields })));
  const named = all.filter(({ fields }) => typeof fields.id === 'string' && fields.id !== '');
  const warnings = all
    .filter((entry) => !named.includes(entry))
    .map(({ source }) => `${source.where}: a rubric has no id, so it cannot be chosen. Give it one.`);

  const chosen = named.findLast(({ fields }) => fields.id === id);
  if (!chosen) {
    if (id === BUILT_IN_RUBRIC.id) return { rubric: BUILT_IN_RUBRIC, where: 'the built-in rubric', warnings };
    const ids = new Set([BUILT_IN_RUBRIC.id, ...named.map(({ fields }) => String(fields.id))]);
    const problem = `${askedBy}: there is no rubric "${id}". ${suggestion(id, [...ids])}`;
    throw new UsageError([problem, ...warnings].join('\n'));
  }

  const where = `${chosen.source.where}: rubric "${id}"`;
  const strays = unknownKeys(chosen.fields, where);
  if (strays.length > 0 && !chosen.source.shared) throw new UsageError(strays.join('\n'));
  return { rubric: parseRubric(chosen.fields, where), where, warnings: [...warnings, ...strays] };
}

/** The files in which the original plugin keeps rubrics: the user's, then the project's. */
export function readRubricFiles(home: string, root: string): RubricSource[] {
  const fileSchema = z.object({ rubrics: rubricListSchema.nullish() });
  return [join(home, '.onlooker', 'tribunal.json'), join(root, '.claude', 'tribunal.json')].map((path) => {
    const { rubrics } = parseInput(fileSchema, readJsonIfPresent(path), path);
    return { where: path, rubrics: rubrics ?? [], shared: true };
  });
}

function readJsonIfPresent(path: string): unknown {
  try {
    return JSON.parse(readTextFile(path).trim() || '{}');
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return {};
    // Any rubric may be redefined in there, so going on could judge the work by the wrong one.
    throw new UsageError(
      `${path}: cannot read its rubrics (${errorMessage(error)}). Mend or remove the file.`,
    );
  }
}

function unknownKeys(fields: object, where: string): string[] {
  const known = Object.keys(rubricSchema.shape);
  return Object.keys(fields)
    .filter((key) => !known.includes(key))
    .map((key) => `${where}: unknown key "${key}". ${suggestion(key, known)}`);
}
