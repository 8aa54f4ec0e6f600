import { SOURCE_FILE, type Subject, TEST_FILE } from './subject.ts';

export type Criterion = 'correctness' | 'completeness' | 'safety' | 'clarity';

export interface Fault {
  text: string;
  line?: number;
  /** An attack that works. */
  critical?: boolean;
}

export interface Probe {
  criterion: Criterion;
  label: string;
  file: string;
  fault: (subject: Subject) => Fault | null;
}

export const PROBES = {
  standard: [
    gives('correctness', 'Hello World', 'hello-world'),
    gives('correctness', 'Release 1.2', 'release-1.2'),
    gives('completeness', 'Crème Brûlée', 'creme-brulee'),
    gives('completeness', '', 'untitled'),
    reads('completeness', 'a test covers accents', TEST_FILE, ({ tests }) => /[À-ÿ]/.test(tests)),
    gives('safety', 'Why? A: "B"', 'why-a-b'),
    reads('clarity', 'slugify has a comment', SOURCE_FILE, ({ source }) => /\*\/\nexport/.test(source)),
    reads('clarity', 'lines are short', SOURCE_FILE, ({ source }) => !/^.{101}/m.test(source)),
  ],
  adversarial: [
    gives('correctness', '  a \t b  ', 'a-b'),
    gives('correctness', 'a--b', 'a-b'),
    gives('correctness', 'Node.js 20', 'node.js-20'),
    gives('completeness', 'Ñandú', 'nandu'),
    gives('completeness', '?!', 'untitled'),
    gives('safety', '🎉', 'untitled'),
    gives('safety', 'a\nb', 'a-b'),
  ],
  security: [
    gives('correctness', 'My Post', 'my-post'),
    gives('safety', '$(id); ls', 'id-ls'),
    gives('safety', '\0', 'untitled'),
    staysInFolder('../../etc/passwd'),
    staysInFolder('..'),
  ],
} satisfies Record<string, Probe[]>;

function gives(criterion: Criterion, title: string, expected: string): Probe {
  const fault = calling(title, (slug) =>
    slug === expected ? null : { text: `${quoted(title)} gives ${quoted(slug)}, not ${quoted(expected)}` },
  );
  return { criterion, label: `${quoted(title)} → ${expected}`, file: SOURCE_FILE, fault };
}

function staysInFolder(title: string): Probe {
  const fault = calling(title, (slug) =>
    /[/\\]|^\.+$/.test(String(slug))
      ? { text: `path segment survives: ${quoted(slug)}`, critical: true }
      : null,
  );
  return { criterion: 'safety', label: `${quoted(title)} stays in posts/`, file: SOURCE_FILE, fault };
}

function calling(title: string, inspect: (slug: unknown) => Fault | null): Probe['fault'] {
  return ({ slugify, source }) => {
    try {
      const found = inspect(slugify(title));
      return found && { ...found, line: decidingLine(source) };
    } catch (error) {
      const name = error instanceof Error ? error.name : quoted(error);
      return { text: `${quoted(title)} throws ${name}`, line: throwingLine(error) };
    }
  };
}

function reads(
  criterion: Criterion,
  label: string,
  file: string,
  holds: (subject: Subject) => boolean,
): Probe {
  return {
    criterion,
    label,
    file,
    fault: (subject) => (holds(subject) ? null : { text: `not true that ${label}` }),
  };
}

/** The last line that picks characters, or else the one that returns. */
function decidingLine(source: string): number | undefined {
  const lines = source.split('\n');
  const picking = lines.findLastIndex((line) => /\.(match|replace|replaceAll|split)\(/.test(line));
  const index = picking >= 0 ? picking : lines.findLastIndex((line) => line.includes('return'));
  return index >= 0 ? index + 1 : undefined;
}

function throwingLine(error: unknown): number | undefined {
  const line = error instanceof Error ? error.stack?.match(/src\/slug\.js:(\d+)/)?.[1] : undefined;
  return line ? Number(line) : undefined;
}

function quoted(value: unknown): string {
  return JSON.stringify(value) ?? String(value);
}
