import { visible } from '../../src/reports/plain.ts';

export interface CodeLine {
  sign: ' ' | '+' | '-';
  /** In the new file; for a removed line, that of the line which follows it. */
  number: number;
  /** In the old file, for a removed line. */
  oldNumber: number;
  /** As it is in the file, and as it is drawn. */
  raw: string;
  text: string;
}

export interface Hunk {
  /** The function or heading that it stands under. */
  heading: string;
  lines: CodeLine[];
}

export interface FilePatch {
  path: string;
  /** Such as `new`, `binary` or `from old/name.js`. */
  remarks: string[];
  hunks: Hunk[];
  added: number;
  removed: number;
}

const NO_NEWLINE = ' (no newline at the end)';

/** Reads git's unified patch. What follows a cut is returned as a remark on the last file. */
export function parsePatch(patch: string): FilePatch[] {
  const files: FilePatch[] = [];
  let next = { old: 0, new: 0 };
  for (const line of patch.split('\n')) {
    if (line.startsWith('diff --git ')) {
      files.push({ path: pathInHeader(line), remarks: [], hunks: [], added: 0, removed: 0 });
      continue;
    }
    const file = files.at(-1);
    if (!file) continue;
    const hunk = file.hunks.at(-1);
    const [sign] = line;
    const range = sign === '@' ? /^@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)/s.exec(line) : null;
    if (range) {
      next = { old: Number(range[1]), new: Number(range[2]) };
      file.hunks.push({ heading: visible(range[3] ?? ''), lines: [] });
    } else if (hunk && (sign === ' ' || sign === '+' || sign === '-')) {
      hunk.lines.push({
        sign,
        number: next.new,
        oldNumber: next.old,
        raw: line.slice(1),
        text: visible(line.slice(1)),
      });
      if (sign !== '-') next.new++;
      if (sign !== '+') next.old++;
      if (sign !== ' ') file[sign === '+' ? 'added' : 'removed']++;
    } else if (sign === '\\') {
      const last = hunk?.lines.at(-1);
      if (last && last.sign !== ' ') last.text += NO_NEWLINE;
    } else {
      readRemark(file, line);
    }
  }
  for (const hunk of files.flatMap(({ hunks }) => hunks)) showWhitespace(hunk);
  return files;
}

/** Where a removed line and an added one would look the same, their tabs, last spaces and line endings are drawn. */
function showWhitespace({ lines }: Hunk): void {
  const removed = new Map(
    lines.flatMap((line) => (line.sign === '-' ? [[line.text.trimEnd(), line] as const] : [])),
  );
  for (const added of removed.size > 0 ? lines.filter(({ sign }) => sign === '+') : []) {
    const twin = removed.get(added.text.trimEnd());
    if (!twin || twin.raw === added.raw) continue;
    for (const line of [twin, added]) {
      const marked = line.raw.replaceAll('\t', '→   ').replace(/\r$/, '␍');
      line.text = visible(line.raw.endsWith(' ') ? marked.trimEnd().padEnd(marked.length, '·') : marked);
    }
  }
}

function readRemark(file: FilePatch, line: string): void {
  if (line.startsWith('rename to ')) file.path = unquoted(line.slice('rename to '.length));
  if (line.startsWith('rename from '))
    file.remarks.push(`from ${unquoted(line.slice('rename from '.length))}`);
  if (line.startsWith('new file')) file.remarks.push('new');
  if (line.startsWith('deleted file')) file.remarks.push('deleted');
  if (line.startsWith('new mode')) file.remarks.push(`mode ${line.slice(-3)}`);
  if (line.startsWith('Binary files')) file.remarks.push('binary');
  if (line.startsWith('[')) file.remarks.push(line);
}

/** Both names are the same but for a rename, which has a line of its own. */
function pathInHeader(header: string): string {
  const names = header.slice('diff --git '.length);
  return unquoted(names.slice(Math.ceil(names.length / 2))).replace(/^b\//, '');
}

function unquoted(name: string): string {
  try {
    return name.startsWith('"') ? JSON.parse(name) : name;
  } catch {
    // Git's octal escapes are not JSON's, and are readable as they are.
    return name.slice(1, -1);
  }
}
