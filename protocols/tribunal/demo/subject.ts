import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

export const SOURCE_FILE = 'src/slug.js';
export const TEST_FILE = 'test/slug.test.js';

/** The sample's code, as it stands in the working folder. */
export interface Subject {
  source: string;
  tests: string;
  slugify: (title: string) => unknown;
}

export async function loadSubject(): Promise<Subject> {
  return {
    source: readIfPresent(SOURCE_FILE),
    tests: readIfPresent(TEST_FILE),
    slugify: await importSlugify(),
  };
}

export function readIfPresent(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

/** Code that does not load fails every probe with the reason why. */
async function importSlugify(): Promise<Subject['slugify']> {
  try {
    const { slugify } = await import(pathToFileURL(resolve(SOURCE_FILE)).href);
    return slugify;
  } catch (error) {
    return () => {
      throw error;
    };
  }
}
