/** What the scripted actor can write for one task of the sample's list. */
export interface Helper {
  name: string;
  /** Its tries at the function, the last of which is right. */
  drafts: string[];
  /** The actor tests the first of these, and the judges try all. */
  cases: { args: unknown[]; gives: string }[];
}

const HELPERS: Record<string, Helper> = {
  T2: {
    name: 'capitalize',
    drafts: [
      'export function capitalize(word) {\n  return word.charAt(0).toUpperCase() + word.slice(1);\n}\n',
    ],
    cases: [
      { args: ['oak'], gives: 'Oak' },
      { args: [''], gives: '' },
    ],
  },
  T3: {
    name: 'truncate',
    drafts: [
      "export function truncate(text, length) {\n  return text.slice(0, length - 1).concat('…');\n}\n",
      "export function truncate(text, length) {\n  return text.length > length ? text.slice(0, length - 1).concat('…') : text;\n}\n",
    ],
    cases: [
      { args: ['a long text', 5], gives: 'a lo…' },
      { args: ['short', 20], gives: 'short' },
    ],
  },
  T4: {
    name: 'headline',
    drafts: [
      "import { capitalize } from './capitalize.js';\nimport { words } from './words.js';\n\nexport function headline(text) {\n  return words(text).map(capitalize).join(' ');\n}\n",
    ],
    cases: [
      { args: ['an old oak'], gives: 'An Old Oak' },
      { args: [' '], gives: '' },
    ],
  },
};

export function helperOfTask(): Helper {
  const helper = HELPERS[process.env.ENBANC_TASK ?? ''];
  if (!helper) throw new Error(`The demo has no task ${process.env.ENBANC_TASK}.`);
  return helper;
}

/** `truncate('short', 20)` */
export function callText({ name }: Helper, args: unknown[]): string {
  return `${name}(${args.map((value) => JSON.stringify(value).replaceAll('"', "'")).join(', ')})`;
}
