import { join } from 'node:path';
import { prose, replies, UsageError, userInput, z } from 'enbanc';
import { BUILT_IN_RUBRIC, parseRubric, rubricSchema, type WrittenRubric } from './rubric.ts';

/** Rubrics as found. Only the one that is chosen gets validated. */
export const rubricListSchema = z.array(z.looseObject({}));

export interface RubricSource {
  where: string;
  /** In a config, the table that has them. */
  table?: string;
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
  const all = sources.flatMap((source) => source.rubrics.map((fields, index) => ({ source, fields, index })));
  const named = all.filter(({ fields }) => typeof fields.id === 'string' && fields.id !== '');
  const warnings = all
    .filter((entry) => !named.includes(entry))
    .map(({ source }) => `${source.where}: a rubric has no id, so it cannot be chosen. Give it one.`);

  const matching = named.filter(
    ({ fields }) => userInput.normalizeName(String(fields.id)) === userInput.normalizeName(id),
  );
  const chosen = matching.at(-1);
  if (!chosen) {
    if (userInput.normalizeName(id) === BUILT_IN_RUBRIC.id)
      return { rubric: BUILT_IN_RUBRIC, where: 'the built-in rubric', warnings };
    const ids = new Set([BUILT_IN_RUBRIC.id, ...named.map(({ fields }) => String(fields.id))]);
    const problem = `${askedBy}: there is no rubric "${id}". ${prose.suggestion(id, [...ids])}`;
    throw new UsageError([problem, ...warnings].join('\n'));
  }

  const place = userInput.placeOf(chosen.source.where, [chosen.source.table ?? '', 'rubrics', chosen.index]);
  const where = `${place}: rubric "${chosen.fields.id}"`;
  const twin = matching.find(
    ({ source, fields }) => source === chosen.source && fields.id !== chosen.fields.id,
  );
  if (twin) throw new UsageError(`${where}: "${twin.fields.id}" is the same id. Give each rubric its own.`);
  const strays = unknownKeys(chosen.fields, where);
  if (strays.length > 0 && !chosen.source.shared) throw new UsageError(strays.join('\n'));
  return { rubric: parseRubric(chosen.fields, where), where, warnings: [...warnings, ...strays] };
}

/** The files in which the original plugin keeps rubrics: the user's, then the project's. */
export function readRubricFiles(home: string, root: string): RubricSource[] {
  const fileSchema = z.object({ rubrics: rubricListSchema.nullish() });
  return [join(home, '.onlooker', 'tribunal.json'), join(root, '.claude', 'tribunal.json')].map((path) => {
    const { rubrics } = userInput.parseInput(fileSchema, readJsonIfPresent(path), path);
    return { where: path, rubrics: rubrics ?? [], shared: true };
  });
}

function readJsonIfPresent(path: string): unknown {
  let text = '';
  let json: unknown;
  try {
    text = userInput.readTextFile(path, userInput.LARGEST_CONFIG_MB);
    json = JSON.parse(text.trimEnd() || '{}');
  } catch (error) {
    if (error instanceof UsageError) throw error;
    if (userInput.errorCode(error) === 'ENOENT' || userInput.errorCode(error) === 'ENOTDIR') return {};
    const position = /at position (\d+)/.exec(prose.errorMessage(error))?.[1];
    const place = position ? `${path}:${userInput.lineAt(text, Number(position))}` : path;
    // Any rubric may be redefined in there, so going on could judge the work by the wrong one.
    throw new UsageError(
      error instanceof userInput.TooLargeError
        ? `${path} ${error.message}. Shorten or remove the file.`
        : `${place}: cannot read its rubrics (${prose.errorMessage(error)}). Mend or remove the file.`,
    );
  }
  const fault = userInput.jsonFault(text);
  if (fault) throw new UsageError(`${path}:${fault.line}: the file ${fault.cause}`);
  return json;
}

function unknownKeys(fields: Record<string, unknown>, where: string): string[] {
  const strays = (table: object, known: string[], place: string): string[] =>
    Object.keys(table)
      .filter((key) => !known.includes(userInput.normalizeName(key)))
      .map((key) => `${place}: unknown key "${key}". ${prose.suggestion(key, known)}`);
  const criteria = Array.isArray(fields.criteria) ? fields.criteria : [];
  const criterionKeys = Object.keys(rubricSchema.shape.criteria.element.shape);
  return [
    ...strays(fields, Object.keys(rubricSchema.shape), where),
    ...criteria.flatMap((criterion, index) =>
      replies.isObject(criterion) ? strays(criterion, criterionKeys, `${where}, criterion ${index + 1}`) : [],
    ),
  ];
}
