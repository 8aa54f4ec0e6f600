import { readFileSync } from 'node:fs';

export const SOURCE_FILE = 'src/lists.js';
export const TEST_FILE = 'test/lists.test.js';

export type Paginate = (items: unknown, page: number, size: number) => unknown;

/** What is probed: the sample's code, or that code with a design's sketch added. */
export interface Subject {
  source: string;
  paginate: Paginate;
}

/** Code that does not load fails every probe with the reason why. */
export async function loadSubject(sketch = ''): Promise<Subject> {
  const source = readFileSync(SOURCE_FILE, 'utf8');
  const code = sketch ? withPaginate(source, sketch) : source;
  const { paginate } = await import(`data:text/javascript,${encodeURIComponent(code)}`).catch(
    (error: unknown) => ({
      paginate() {
        throw error;
      },
    }),
  );
  return { source, paginate };
}

/** Puts the function at the end of the file, in place of any that is there. */
export function withPaginate(source: string, code: string): string {
  return `${source.replace(/\n\/\*\*[^\n]*\nexport function paginate.*?\n\}\n/s, '')}\n${code}\n`;
}

/** The code in the design that a brief shows. */
export function sketchIn(brief: string): string {
  return /^```js\n(.*?)\n```$/ms.exec(brief)?.[1] ?? '';
}

/** Where `paginate` is, or else the helper that it should use. */
export function lineOfInterest({ source }: Subject): number {
  const lines = source.split('\n');
  const index = lines.findLastIndex((line) => /function (paginate|requireCount)/.test(line));
  return Math.max(index, 0) + 1;
}
