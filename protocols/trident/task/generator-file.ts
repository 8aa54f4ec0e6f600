import { prose, UsageError } from 'enbanc';
import { applicable, DIMENSIONS, type Dimension, dimensionNamed, type Scores } from '../rules/dimensions.ts';
import { blocks, bulletsIn, fieldIn, fitted, outline, section, table, tableIn } from './markdown.ts';
import { type Design, statusSchema, type Task, type Version } from './task.ts';
import { currentVersion, designIn } from './version.ts';

const TITLE_SUFFIX = ' — Trident Design Review';
const REQUEST = 'User Request (verbatim)';
const META = 'Meta';
const CONTEXT = 'Context for Review';
const HISTORY = 'Version History';
const OWN_META =
  /^\**(Task|Task Type|Visual Task|Applicable Dimensions|User Language|Skills|Models|Root Cause|Status|Current Version|Score History)\**:/i;

/** Older folders score seven core dimensions. Two of them have since been merged into others. */
const MERGED: Record<string, Dimension> = {
  'algorithmic soundness': 'correctness',
  measurability: 'testability',
};

/** The newest two versions stand in full, or only the newest if the file would be too long. */
export function generatorFile({ slug, design }: Task): string {
  const { title, request, context, historyLead, versions, otherSections } = design;
  const render = (inFull: number): string =>
    section(
      1,
      title + TITLE_SUFFIX,
      section(2, REQUEST, quoted(request)),
      section(2, META, meta(slug, design), scoreTable(design)),
      section(2, CONTEXT, context),
      section(
        2,
        HISTORY,
        historyLead,
        versions.slice(0, -inFull).map(versionHeading).join('\n'),
        ...versions.slice(-inFull).map((version) => blocks(versionHeading(version), version.body)),
      ),
      ...otherSections.map((other) => section(2, other.title, other.body)),
    );
  return fitted(2, render);
}

/** Reads the file, whoever wrote it. Throws `UsageError` if the task cannot be carried on from it. */
export function parseGeneratorFile(text: string, path: string): Design {
  const damaged = (fault: string): UsageError =>
    new UsageError(`${path} is damaged: ${fault}. Mend or restore it, or remove its folder and start again.`);
  if (/^<{7} .*\n[\s\S]*^={7}$/m.test(text)) throw damaged('it holds a merge conflict');
  const { lead, sections } = outline(text, 2);
  const [request, metaBody, context, history] = ['User Request', META, CONTEXT, HISTORY].map((title) =>
    sections.find((found) => found.title.toLowerCase().startsWith(title.toLowerCase())),
  );
  if (!request?.body) throw damaged(`it has no request under "## ${REQUEST}"`);
  if (!metaBody) throw damaged(`it has no "## ${META}"`);
  const field = (key: string): string => fieldIn(metaBody.body, key).replaceAll(/^[`*]+|[`*]+$/g, '');

  const status = statusSchema.safeParse(/^\w+/.exec(field('Status').toLowerCase())?.[0]).data;
  if (!status) {
    throw damaged(`its Status is "${field('Status')}", not one of ${statusSchema.options.join(', ')}`);
  }

  const design: Design = {
    title:
      outline(lead, 1).sections[0]?.title.replace(new RegExp(TITLE_SUFFIX, 'i'), '').trim() ?? field('Task'),
    request: unquoted(request.body),
    status,
    taskType: field('Task Type'),
    visual: /^yes/i.test(field('Visual Task')),
    language: field('User Language') || 'en',
    skills: field('Skills').match(/[^[\],\s][^[\],]*/g) ?? [],
    models: field('Models'),
    rootCause: fieldIn(metaBody.body, 'Root Cause'),
    scoreHistory: parseScoreTable(metaBody.body),
    context: context?.body ?? '',
    ...parseHistory(history?.body ?? ''),
    otherMeta: bulletsIn(metaBody.body).filter((item) => !OWN_META.test(item)),
    otherSections: sections.filter((found) => ![request, metaBody, context, history].includes(found)),
  };
  const current = currentVersion(design);
  const declared = Number(/\d+/.exec(field('Current Version'))?.[0] ?? current.number);
  if (status !== 'iterating' && (declared > current.number || designIn(current) === '')) {
    throw damaged(`it has no design of v${Math.max(declared, 1)} under "## ${HISTORY}"`);
  }
  return design;
}

/** Dimensions against versions. Until v1 is scored, its column stands empty. */
export function scoreTable({ visual, scoreHistory }: Pick<Design, 'visual' | 'scoreHistory'>): string {
  const columns: Design['scoreHistory'] =
    scoreHistory.length > 0 ? scoreHistory : [{ version: 1, scores: {}, verdict: '-' }];
  return table([
    ['Dimension', ...columns.map(({ version }) => `v${version}`)],
    ...applicable(visual).map((dimension) => [
      DIMENSIONS[dimension].name,
      ...columns.map(({ scores }) => String(scores[dimension] ?? '-')),
    ]),
    ['**Verdict**', ...columns.map(({ verdict }) => verdict)],
  ]);
}

export function parseScoreTable(text: string): Design['scoreHistory'] {
  const [head = [], ...rows] = tableIn(text).map((row) => row.map((cell) => cell.replaceAll('*', '')));
  const verdicts = rows.find(([name]) => name?.toLowerCase() === 'verdict');
  return head.flatMap((heading, column) => {
    const version = Number(/^v(\d+)/i.exec(heading)?.[1]);
    const scores = scoresIn(rows, column);
    return version && Object.keys(scores).length > 0
      ? { version, scores, verdict: verdicts?.[column] ?? '-' }
      : [];
  });
}

/** One column of a table whose rows are dimensions. Of two rows that were merged, the lower counts. */
export function scoresIn(rows: string[][], column: number): Scores {
  const scores: Scores = {};
  for (const row of rows) {
    const name = row[0] ?? '';
    const dimension = dimensionNamed(name) ?? MERGED[name.toLowerCase()];
    const score = Number.parseFloat(row[column] ?? '');
    if (dimension && score > 0) scores[dimension] = Math.min(score, scores[dimension] ?? score);
  }
  return scores;
}

function meta(slug: string, design: Design): string {
  return prose.bullets([
    `Task: ${slug}`,
    `Task Type: ${design.taskType}`,
    `Visual Task: ${design.visual ? 'yes' : 'no'}`,
    `Applicable Dimensions: ${design.visual ? '5 core + 2 visual' : '5 core'}`,
    `User Language: ${design.language}`,
    `Skills: [${design.skills.join(', ')}]`,
    `Models: ${design.models}`,
    `Root Cause: ${design.rootCause}`,
    `Status: ${design.status}`,
    `Current Version: v${Math.max(currentVersion(design).number, 1)}`,
    ...design.otherMeta,
    'Score History:',
  ]);
}

function versionHeading({ number, title }: Version): string {
  return section(3, `v${number} — ${title}`);
}

/** A heading that names no version becomes a subsection of the version above it. */
function parseHistory(text: string): Pick<Design, 'historyLead' | 'versions'> {
  const { lead, sections } = outline(text, 3);
  const opening = { body: lead };
  const versions: Version[] = [];
  for (const { title, body } of sections) {
    const [, number, rest = ''] = /^v(\d+)\b[\s—–:-]*(.*)/i.exec(title) ?? [];
    const above = versions.at(-1) ?? opening;
    if (number) versions.push({ number: Number(number), title: rest, body });
    else above.body = blocks(above.body, section(4, title, body));
  }
  return { historyLead: opening.body, versions: versions.sort((one, other) => one.number - other.number) };
}

/** As a quotation, the request keeps every character and none of its lines can pass for a heading. */
function quoted(text: string): string {
  return text.replaceAll(/^/gm, '> ');
}

function unquoted(text: string): string {
  return text.split('\n').every((line) => line.startsWith('>')) ? text.replaceAll(/^> ?/gm, '') : text;
}
