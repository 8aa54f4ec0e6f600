/** A call, and what it should return. */
export type Example = [argument: string | number, expected: string | number];

export interface DemoTask {
  id: string;
  title: string;
  /** Of its two files. */
  stem: string;
  exported: string;
  depends: string[];
  /** What its builder writes first, and what after a review. */
  drafts: string[];
  /** What the builder thinks of, and what only a reviewer does. */
  examples: Example[];
  probes: Example[];
}

export const TASKS: DemoTask[] = [
  {
    id: 'T1',
    title: 'Count the words of a text',
    stem: 'words',
    exported: 'countWords',
    depends: [],
    drafts: [
      "export function countWords(text) {\n  return text.split(' ').length;\n}\n",
      'export function countWords(text) {\n  return text.match(/\\S+/g)?.length ?? 0;\n}\n',
    ],
    examples: [['one two three', 3]],
    probes: [['', 0]],
  },
  {
    id: 'T2',
    title: 'Format a number of seconds',
    stem: 'duration',
    exported: 'formatDuration',
    depends: [],
    drafts: [
      `export function formatDuration(seconds) {
  const minutes = Math.floor(seconds / 60);
  const rest = (seconds % 60) + ' s';
  return minutes === 0 ? rest : minutes + ' min ' + rest;
}
`,
    ],
    examples: [[90, '1 min 30 s']],
    probes: [
      [0, '0 s'],
      [60, '1 min 0 s'],
    ],
  },
  {
    id: 'T3',
    title: 'Estimate the reading time',
    stem: 'reading-time',
    exported: 'readingTime',
    depends: ['T1', 'T2'],
    drafts: [
      `import { formatDuration } from './duration.js';
import { countWords } from './words.js';

export function readingTime(text) {
  return formatDuration(Math.ceil(countWords(text) / 4));
}
`,
    ],
    examples: [['a b c d e', '2 s']],
    probes: [['', '0 s']],
  },
];

export function sourceOf({ stem }: DemoTask): string {
  return `src/${stem}.js`;
}

export function testOf({ stem }: DemoTask): string {
  return `test/${stem}.test.js`;
}

export function callOf({ exported }: DemoTask, [argument]: Example): string {
  return `${exported}(${JSON.stringify(argument)})`;
}

/** The task of a builder's or a reviewer's turn. */
export function ownTask(): DemoTask {
  const task = TASKS.find(({ id }) => id === process.env.ENBANC_TASK);
  if (!task) throw new Error(`The demo has no task ${process.env.ENBANC_TASK}.`);
  return task;
}
