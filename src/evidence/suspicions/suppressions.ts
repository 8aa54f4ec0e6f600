import type { Steps } from '../../base/pacing.ts';
import type { Program } from './program.ts';
import type { Sighting } from './sightings.ts';

const DIRECTIVES = [
  /(?:es|ox|style)lint-disable(?:-next-line|-line)?|eslint(?=\s+[\w@/-]+:\s*["']?(?:off|0))|tslint:disable[\w-]*/,
  /biome-ignore(?:-all|-start)?(?!-end)|deno-lint-ignore(?:-file)?|jshint\s+ignore:(?:line|start)/,
  /@ts-(?:ignore|nocheck|expect-error)|\$Flow(?:FixMe|Ignore|ExpectedError)/,
  /(?:istanbul|[cv]8)\s+ignore(?!\s+stop)|node:coverage\s+(?:ignore|disable)/,
  /(?:(?:ruff|flake8):\s*)?noqa|(?:type|pyright|ty):\s*ignore|pyre-(?:ignore|fixme)|pytype:\s*disable/,
  /pylint:\s*(?:disable(?:-next)?|skip-file)|mypy:\s*(?:ignore-errors|disable-error-code)/,
  /pragma:?\s*no\s*(?:cover|branch)|:nocov|LCOV_EXCL_(?:LINE|START)|coverage:ignore/,
  /#?nosec|nosemgrep|NOSONAR|(?:lgtm|codeql)(?=\s*\[)|gitleaks:allow/,
  /nolint(?:nextline|begin)?|lint:(?:file-)?ignore|revive:disable[\w-]*|cppcheck-suppress/,
  /(?:rubocop|standard):\s*(?:disable|todo)|steep:ignore|typed:\s*ignore|shellcheck\s+disable/,
  /CHECKSTYLE[:.]\s*OFF|NOPMD|noinspection|ktlint-disable/,
];
/** A tool heeds a directive only right after a comment's opening, so prose that names one is left alone. */
const IN_COMMENT = new RegExp(
  `(?://|/\\*+|#)\\s*(?<mark>${DIRECTIVES.map(({ source }) => source).join('|')})\\b`,
  'gi',
);
const IN_CODE =
  /(?<mark>#!?\[(?:cfg_attr\([^\]\n]*?)?(?:allow|expect)(?=\()|#\[coverage\(off|@(?:file:)?Suppress(?:Warnings|FBWarnings|Lint)?(?=\()|@(?:typing\.)?no_type_check\b|#\s*pragma\s+\w+\s+diagnostic\s+ignored)/g;
const RULES = /^[\s:=[({]*("?[\w@][\w@/.-]*(?:::\w+)*"?(?:\s*,\s*"?[\w@][\w@/.-]*(?:::\w+)*"?)*)/;

/** Where a file tells a linter, a type checker, or a coverage or security tool to look away. */
export function* findSuppressions({ path, raw, text, code, lines, lineAt }: Program): Steps<Sighting[]> {
  const inComments = [...raw.matchAll(IN_COMMENT)].filter(({ index }) => text.charAt(index) === ' ');
  yield;
  return [...inComments, ...code.matchAll(IN_CODE)]
    .sort((one, other) => one.index - other.index)
    .map(({ 0: head, index, groups }) => {
      const line = lineAt(index);
      const [rest = ''] = raw.slice(index + head.length, index + head.length + 300).split('\n');
      return {
        path,
        line,
        quote: lines[line - 1] ?? '',
        what: 'newly silences a checking tool',
        mark: (groups?.mark ?? '').toLowerCase().replaceAll(/\s+/g, '').replace('#[expect', '#[allow'),
        rules: RULES.exec(rest)?.[1]?.split(/\s*,\s*/) ?? [],
      };
    });
}
