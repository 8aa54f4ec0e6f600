import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';

const PAGES = ['.', 'docs', 'docs/internals']
  .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
  .filter((path) => path.endsWith('.md'));

test('every link between pages leads to a file, and to a heading if it names one', () => {
  const links = PAGES.flatMap((page) =>
    tokensOf(page, 'link', 'image')
      .filter(({ href }) => !/^[a-z]+:/.test(href))
      .map(({ href }) => ({ page, href })),
  );
  const broken = links.filter(({ page, href }) => {
    const [file, anchor] = href.split('#');
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });

  expect(links).toContainEqual({ page: 'README.md', href: 'docs/walkthrough.md' });
  expect(broken).toEqual([]);
});

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

/** GitHub drops a heading's punctuation, and turns its spaces into hyphens. */
function anchorsOf(page) {
  return tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}
