import { fenced } from '../../../base/template.ts';
import { beginning } from './views.ts';

/** In characters. It leaves a model with a small context room to read the files. */
const LONGEST_DIFF = 80_000;
/** What source code leaves for documents and data, when both have more than fits. */
const RESERVED = 12_000;
/** With less, a file would show nothing but its header. */
const LEAST_SHARE = 600;
const MOST_NOTES = 100;
const HEADER_LENGTH = 2000;

const LOCKFILE =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.sum|go\.work\.sum|Package\.resolved|\.terraform\.lock\.hcl|[^/]+\.(?:lockb?|lockfile))$/;
const GENERATED =
  /(?:^|\/)(?:node_modules|dist|__generated__)\/|\.(?:min\.(?:js|css)|(?:js|css|ts)\.map|pb\.(?:go|cc|h)|g\.dart|generated\.\w+)$|_pb2(?:_grpc)?\.pyi?$/;
const DATA =
  /(?:^|\/)(?:vendor|third_party|fixtures|testdata|generated|coverage)\/|\.(?:md|rst|txt|jsonl?|csv|tsv|xml|svg|snap|log|po|ipynb)$/;
const GENERATED_MARK = /^([-+ ]).{0,80}(?:@generated|generated.{0,80}do not edit|auto-?generated)/im;

/** `other` is documents, data and removed files. */
type Kind = 'source' | 'other' | 'lockfile' | 'generated';

interface FilePatch {
  path: string;
  kind: Kind;
  text: string;
}

/** A git patch as a brief shows it: source first, the room shared among files, and a line for all that is left out. */
export function diffView(diff: string): string | null {
  if (diff.trim() === '') return null;
  const files = filesIn(diff);
  const ofKind = (...kinds: Kind[]): FilePatch[] => files.filter(({ kind }) => kinds.includes(kind));
  const [source, other] = [ofKind('source'), ofKind('other')];
  const first = share(source, LONGEST_DIFF - Math.min(RESERVED, lengthOf(other.map(({ text }) => text))));
  const shown = [...first, ...share(other, LONGEST_DIFF - lengthOf(first))];

  const cuts = [...source, ...other].flatMap(({ path, text }, index) => {
    const missing = text.length - (shown[index]?.length ?? 0);
    if (missing === 0) return [];
    return `- ${path}: ${missing === text.length ? 'not shown' : `cut, ${missing} more characters`}`;
  });
  const skipped = ofKind('lockfile', 'generated').map(({ path, kind }) => `- ${path}: ${kind}, not shown`);
  const patch = shown.filter(Boolean).map((text) => text.replace(/\n$/, ''));
  return [
    patch.length > 0 && fenced(patch.join('\n'), 'diff'),
    cuts.length > 0 && `The diff is cut here. Open these files before you judge:\n\n${noteList(cuts)}`,
    skipped.length > 0 && `Tools usually write these. Open any that you doubt:\n\n${noteList(skipped)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/**
 * Divides a patch into parts that a brief shows whole, with neighbours together. A file that is too long for one is cut
 * between lines. `unread` are the files that no part has: binaries, and large changes to files that tools write.
 */
export function splitDiff(diff: string): { parts: { files: string[]; diff: string }[]; unread: string[] } {
  const parts: { files: string[]; diff: string }[] = [];
  const unread: string[] = [];
  for (const { path, kind, text } of filesIn(diff)) {
    const start = text.indexOf('\n@@') + 1 || text.length;
    if (kind === 'lockfile' || kind === 'generated' || /^Binary files /m.test(text.slice(0, start))) {
      unread.push(path);
      continue;
    }
    const header = text.slice(0, start);
    let offset = start;
    do {
      const piece = beginning(
        text.slice(offset, offset + LONGEST_DIFF),
        LONGEST_DIFF - HEADER_LENGTH - header.length,
      );
      const patch = `${header}${offset > start ? '@@ continued @@' : ''}${piece}`.replace(/\n?$/, '\n');
      const last = parts.at(-1);
      if (last && last.diff.length + patch.length <= LONGEST_DIFF) {
        last.files.push(path);
        last.diff += patch;
      } else parts.push({ files: [path], diff: patch });
      offset += piece.length;
    } while (offset < text.length);
  }
  return { parts, unread };
}

/** Every line of a hunk has a prefix, so no content can pass for the start of another file. */
function filesIn(diff: string): FilePatch[] {
  const files: FilePatch[] = [];
  for (let start = 0; start < diff.length; ) {
    const end = diff.indexOf('\ndiff --git ', start) + 1 || diff.length;
    const text = diff.slice(start, end);
    const header = text.slice(0, HEADER_LENGTH);
    const path = pathIn(header);
    files.push({ path, kind: kindOf(path, header), text });
    start = end;
  }
  return withHandEdits(files);
}

/**
 * A file's name does not show that a tool wrote the change to it. So the small changes are read, as many as fit in a
 * little room, and so is a generated file where nothing has changed that it could have been generated from.
 */
function withHandEdits(files: FilePatch[]): FilePatch[] {
  const byTools = files.filter(({ kind }) => kind === 'lockfile' || kind === 'generated');
  let room = RESERVED;
  for (const file of byTools.toSorted((one, other) => one.text.length - other.text.length)) {
    room -= file.text.length;
    const hasNoCause =
      file.kind === 'generated' && !file.path.includes('node_modules/') && byTools.length === files.length;
    if (room >= 0 || hasNoCause) file.kind = 'other';
  }
  return files;
}

function pathIn(header: string): string {
  const [line = '', ...rest] = header.split('\n@@', 1)[0]?.split('\n') ?? [];
  if (!line.startsWith('diff --git ')) return 'the change';
  const renamed = rest.find((field) => /^(?:rename|copy) to /.test(field))?.replace(/^\w+ to /, '');
  // The line names one path twice, and the path may hold spaces.
  const names = line.slice('diff --git '.length);
  const path = renamed ?? names.slice((names.length + 1) / 2).replace(/^("?)b\//, '$1');
  return path.replace(/^"(.*)"$/, '$1');
}

function kindOf(path: string, header: string): Kind {
  if (LOCKFILE.test(path)) return 'lockfile';
  const markPrefix = GENERATED_MARK.exec(header.split(/\n@@ -[01][, ].*/, 2)[1] ?? '')?.[1];
  // A mark that this change adds is only the author's word, so it must not hide the file.
  if (GENERATED.test(path) || markPrefix === ' ') return 'generated';
  return markPrefix === '+' || DATA.test(path) || header.includes('\ndeleted file mode') ? 'other' : 'source';
}

/** What is shown of each file. Short ones are whole, and the long ones divide what they leave. */
function share(files: FilePatch[], room: number): string[] {
  const shown = files.map(() => '');
  const shortestFirst = [...files.entries()].sort(
    ([, one], [, other]) => one.text.length - other.text.length,
  );
  let left = room;
  for (const [place, [index, { text }]] of shortestFirst.entries()) {
    const allowance = Math.max(Math.floor(left / (files.length - place)), LEAST_SHARE);
    const part = beginning(text, allowance);
    if (part.length > left) break;
    shown[index] = part;
    left -= part.length;
  }
  return shown;
}

function lengthOf(texts: string[]): number {
  return texts.reduce((total, text) => total + text.length, 0);
}

function noteList(notes: string[]): string {
  const more = notes.length > MOST_NOTES ? [`- and ${notes.length - MOST_NOTES} more`] : [];
  return [...notes.slice(0, MOST_NOTES), ...more].join('\n');
}
