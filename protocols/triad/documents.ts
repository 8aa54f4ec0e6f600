import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { repo } from 'enbanc';

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

/** The documents of one iteration, from the project's folder. */
export interface Documents {
  /** The date and a same-day letter: `2026-03-14b`. */
  stamp: string;
  request: string;
  review: string;
  nextTask: string;
}

/** Takes the day's first letter that no document has. */
export function nameDocuments(folder: string, date: string): Documents {
  for (let index = 0; ; index++) {
    const stamp = date + lettersFor(index);
    const paths = {
      request: `docs/review-request-${stamp}.md`,
      review: `docs/review-${stamp}.md`,
      nextTask: `docs/implement-request-${stamp}.md`,
    };
    if (!Object.values(paths).some((path) => existsSync(join(folder, path)))) return { stamp, ...paths };
  }
}

/** Globs for the documents that are neither judged nor committed. A `docs/review-guide.md` is both. */
export function reviewDocuments(docs: string): string[] {
  const stamps = ['2???-??-???', '2???-??-????'];
  return stamps.flatMap((stamp) => [`${docs}/review-request-${stamp}.md`, `${docs}/review-${stamp}.md`]);
}

export function reviewerMayWrite(docs: string): (path: string) => boolean {
  return (path) => {
    const own = fromProject(docs, path);
    return (
      repo.isWithin(path, docs) ||
      repo.hasTestName(own) ||
      repo.isTestSupport(own) ||
      !!repo.testLanguageOf(own)
    );
  };
}

/** Rust keeps tests beside the code, so the path of such a file does not tell which of the two has changed. */
export function mixesCodeAndTests(docs: string, path: string): boolean {
  const own = fromProject(docs, path);
  return own.endsWith('.rs') && !repo.isTestSupport(own) && !/(^|[/_])tests?\.rs$/.test(own);
}

/** No check runs after `close`, so it writes nothing that could run. */
export function isMarkdownIn(docs: string, path: string): boolean {
  return repo.isWithin(path, docs) && /\.md$/i.test(path);
}

/** What is committed with no review: a plan, and the next task. Any other document may be the operator's, or part of the product. */
export function isClosingDocument(docs: string, artifact: string | undefined, path: string): boolean {
  const isNextTask = artifact !== undefined && path === posix.join(docs, '..', artifact);
  return (
    isMarkdownIn(docs, path) && (isNextTask || /^(plan|implement-request)[-.]/i.test(posix.basename(path)))
  );
}

/** Why a path cannot be an artifact, or null if it can. */
export function artifactFault(folder: string, artifact: string): string | null {
  const outside = `The artifact ${artifact} lies outside the project. Write it under docs/.`;
  const path = resolve(folder, artifact);
  if (!repo.isWithin(path, folder)) return outside;
  if (!existsSync(path)) return `The artifact ${artifact} does not exist. Write it, then report again.`;
  if (!repo.isWithin(realpathSync(path), realpathSync(folder))) return outside;
  const stats = statSync(path);
  if (!stats.isFile()) return `The artifact ${artifact} is not a file. Name the document itself.`;
  return stats.size === 0 ? `The artifact ${artifact} is empty. Write it, then report again.` : null;
}

/** In a project that itself lies in a folder named `test`, not every file is a test. */
function fromProject(docs: string, path: string): string {
  return repo.isWithin(path, join(docs, '..')) ? path.slice(docs.length - 'docs'.length) : path;
}

/** `a` to `z`, then `aa`. */
function lettersFor(index: number): string {
  const last = LETTERS.charAt(index % LETTERS.length);
  return index < LETTERS.length ? last : lettersFor(Math.floor(index / LETTERS.length) - 1) + last;
}
