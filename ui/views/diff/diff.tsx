import type { ReactNode } from 'react';
import { counted } from '../../../src/base/quantities.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { Line } from '../../components/line.tsx';
import { List } from '../../components/list.tsx';
import { useRoom } from '../../components/room.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { Text } from '../../components/text.tsx';
import { ViewFrame } from '../../components/view-frame.tsx';
import { ChangeSize, DiffRow } from '../../diff/diff-row.tsx';
import type { DiffDocument, DiffLine } from '../../diff/document.ts';
import { layOutRows, type Row, textOf } from '../../diff/rows.ts';
import { diffPlace } from '../../places/show-diff.ts';
import { rivalsOf } from '../../state/rivals.ts';
import { useRun } from '../../state/run.ts';
import { glyph } from '../../style/tone.ts';
import { reading, useReading } from './reading.ts';

/** Room for a file's name in the narrowest list. */
const LONGEST_PATH = 20;

interface DocumentProps {
  document: DiffDocument;
  cursor: number;
}

export function Diff(): ReactNode {
  const place = diffPlace.use();
  const { document, cursor } = useReading(place);
  const label = useRun((run) => {
    const work = run.submissions.get(place.submission ?? '');
    return work && rivalsOf(run).some((rival) => rival.work === work)
      ? `candidate ${work.label}`
      : work?.label;
  });
  const against = place.against === null ? '' : ` against iteration ${place.against}`;
  const subject = oneLine(label ?? `iteration ${place.iteration}`) + against;
  if (typeof document === 'string' || document.lines.length === 0) {
    return (
      <ViewFrame details={[subject]}>
        <Text wrap>{typeof document === 'string' ? oneLine(document) : 'No file has changed.'}</Text>
      </ViewFrame>
    );
  }
  const lines = <Lines document={document} cursor={cursor} />;
  return (
    <ViewFrame details={[subject, totalOf(document)]}>
      {document.files.length === 0 ? (
        lines
      ) : (
        <Files document={document} cursor={cursor}>
          {lines}
        </Files>
      )}
    </ViewFrame>
  );
}

function Files({ document, cursor, children }: DocumentProps & { children: ReactNode }): ReactNode {
  const { files, lines, fileLines, raised } = document;
  const cited = new Set(raised.map(({ finding }) => finding.file));
  return (
    <Tabs
      items={files}
      chosen={files.indexOf((lines[cursor] as DiffLine).file)}
      onChoose={(index) => reading.set({ cursor: fileLines[index] })}
      label={({ path }) => shortPath(oneLine(path))}
      note={(file) => (
        <>
          {cited.has(file.path) && <Text tone="attention">{glyph.warning} </Text>}
          <ChangeSize {...file} />
        </>
      )}
    >
      {children}
    </Tabs>
  );
}

/** A long line takes several rows of the list, and the cursor takes them as one. */
function Lines({ document, cursor }: DocumentProps): ReactNode {
  const waivers = useRun((run) => run.waivers);
  const layout = layOutRows(document, useRoom().cols);
  const { rows, firstRows } = layout;
  const rowAt = (index: number): Row => rows[index] as Row;
  const textAt = (index: number): string => {
    const { line, from, to } = rowAt(index);
    return textOf(document.lines[line] as DiffLine).slice(from, to);
  };
  return (
    <List
      length={rows.length}
      textAt={textAt}
      cursor={firstRows[cursor]}
      onCursor={(index) => reading.set({ cursor: rowAt(index).line })}
      spanOf={(index) => [firstRows[rowAt(index).line] ?? 0, firstRows[rowAt(index).line + 1] ?? rows.length]}
      lead={document.lines[cursor]?.kind === 'file' ? 0 : undefined}
    >
      {(index) => (
        <Line>
          <DiffRow
            document={document}
            layout={layout}
            row={rowAt(index)}
            isCursor={rowAt(index).line === cursor}
            waivers={waivers}
          />
        </Line>
      )}
    </List>
  );
}

function totalOf({ files }: DiffDocument): string {
  const changed = files.filter(({ remarks }) => !remarks.includes('unchanged'));
  const total = (side: 'added' | 'removed'): number => changed.reduce((sum, file) => sum + file[side], 0);
  return `${counted(changed.length, 'file')}, +${total('added')} -${total('removed')}`;
}

/** The name matters more than the folders. */
function shortPath(path: string): string {
  return path.length <= LONGEST_PATH ? path : path.replaceAll(/([^/])[^/]*\//gu, '$1/');
}
