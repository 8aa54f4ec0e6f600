/** One version of `src/slug.js` that the scripted actor can write, and the tests that come with it. */
export interface Draft {
  summary: string;
  source: string;
  tests: { name: string; title: string; slug: string }[];
}

/** Splits words at accents and dots, and throws when there is no word. */
export const HASTY: Draft = {
  summary: 'Slugs are now built from plain words.',
  source: `/** Turns a post's title into the name of its file. */
export function slugify(title) {
  const plain = title.normalize('NFD').toLowerCase();
  const words = plain.match(/[a-z0-9]+/g);
  return words.join('-') || 'untitled';
}
`,
  tests: [
    { name: 'folds accents', title: 'Crème Brûlée', slug: 'creme-brulee' },
    { name: 'names an empty title', title: '', slug: 'untitled' },
  ],
};

/** Passes its tests, but lets `../` through. */
export const LEAKY: Draft = {
  summary: 'Accents fold, an empty title is "untitled", and 1.2 keeps its dot.',
  source: `/** Turns a post's title into the name of its file. */
export function slugify(title) {
  const plain = title.normalize('NFD').toLowerCase();
  const folded = plain.replace(/\\p{M}/gu, '');
  const words = folded.match(/[a-z0-9./]+/g) ?? [];
  return words.join('-') || 'untitled';
}
`,
  tests: HASTY.tests,
};

export const SOUND: Draft = {
  summary: 'A slash never survives, and a dot only inside a word.',
  source: `/** A dot counts only inside a word, so no slug can name another folder. */
const WORD = /[a-z0-9]+(?:\\.[a-z0-9]+)*/g;

/** Turns a post's title into the name of its file. */
export function slugify(title) {
  const plain = title.normalize('NFD').toLowerCase();
  const folded = plain.replace(/\\p{M}/gu, '');
  const words = folded.match(WORD) ?? [];
  return words.join('-') || 'untitled';
}
`,
  tests: [...LEAKY.tests, { name: 'stays in its folder', title: '../../etc/passwd', slug: 'etc-passwd' }],
};
