import { type ReactNode, useMemo } from 'react';
import type { RunState } from '../../../src/engine/state/state.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { DIVIDER_WIDTH } from '../../components/columns.tsx';
import { Line } from '../../components/line.tsx';
import { List } from '../../components/list.tsx';
import { useRoom } from '../../components/room.tsx';
import { Pointer } from '../../components/signs.tsx';
import { Text } from '../../components/text.tsx';
import { ViewFrame } from '../../components/view-frame.tsx';
import { DiffRow } from '../../diff/diff-row.tsx';
import type { DiffLine } from '../../diff/document.ts';
import { textOf } from '../../diff/rows.ts';
import { type Checked, checkedRivals, chosen, chosenRival } from '../../places/candidates.ts';
import { RivalName, RivalStanding, whyPicked } from '../../scores/rivals.tsx';
import { useRun } from '../../state/run.ts';
import { glyph } from '../../style/tone.ts';
import { wrap } from '../../style/width.ts';
import { alignByFile, type Side, useDiffs } from './comparison.ts';

const NARROWEST_DIFF = 48;

/** The candidates' diffs side by side, as many as fit, under the reasons for the pick. */
export function Candidates(): ReactNode {
  const run = useRun();
  chosen.use();
  const rivals = checkedRivals(run);
  const place = rivals.findIndex(({ label }) => label === chosenRival(run)?.label);
  return (
    <ViewFrame details={[`${place + 1} of ${rivals.length}`]}>
      <Comparison run={run} rivals={rivals} place={place} />
    </ViewFrame>
  );
}

function Comparison({ run, rivals, place }: { run: RunState; rivals: Checked[]; place: number }): ReactNode {
  const { cols } = useRoom();
  const diffs = useDiffs(rivals.map(({ work }) => work));
  const fitting = Math.floor((cols + DIVIDER_WIDTH) / (NARROWEST_DIFF + DIVIDER_WIDTH));
  const count = Math.max(1, Math.min(rivals.length, fitting));
  const width = Math.floor((cols + DIVIDER_WIDTH) / count) - DIVIDER_WIDTH;
  const first = Math.max(0, place - count + 1);
  const shown = rivals.slice(first, first + count);
  const keys = rivals.map(({ work }) => work.key).join('\n');
  // All are aligned, so that going to another candidate stays in the same file.
  const all = useMemo(() => {
    const documents =
      typeof diffs === 'string' ? [] : keys.split('\n').flatMap((key) => diffs.get(key) ?? []);
    return documents.length === keys.split('\n').length ? alignByFile(documents, width) : [];
  }, [diffs, keys, width]);
  const sides = all.slice(first, first + count);

  const words = [whyPicked(run), typeof diffs === 'string' ? oneLine(diffs) : ''].filter(Boolean).join('\n');
  const above = words === '' ? [] : [...wrap(words, cols), ''];
  const textAt = (row: number): string =>
    above[row] ?? sides.map((side) => textIn(side, row - above.length)).join('\t');
  const across = (cells: ReactNode[]): ReactNode => (
    <Line separator=" ">
      {cells.flatMap((cell, index) => [
        index > 0 && (
          <Text key={`${index} divider`} tone="faint">
            {glyph.box.vertical}
          </Text>
        ),
        <Text key={index} width={width}>
          {cell}
        </Text>,
      ])}
    </Line>
  );
  return (
    <>
      {across(
        shown.map((rival) => (
          <Text key={rival.label}>
            <Pointer isOn={rival === rivals[place]} /> <RivalName run={run} rival={rival} />
          </Text>
        )),
      )}
      {across(
        shown.map((rival) => (
          <Text key={rival.label}>
            {'  '}
            <RivalStanding rival={rival} />
          </Text>
        )),
      )}
      <Line>
        <Text tone="faint">{glyph.box.horizontal.repeat(cols)}</Text>
      </Line>
      <List length={above.length + (sides[0]?.rows.length ?? 0)} textAt={textAt}>
        {(index) => {
          if (index < above.length) return <Line>{above[index]}</Line>;
          return across(
            sides.map(({ document, layout, rows }, side) => {
              const row = rows[index - above.length];
              return (
                row && (
                  <DiffRow
                    key={side}
                    document={document}
                    layout={layout}
                    row={row}
                    isCursor={false}
                    waivers={run.waivers}
                  />
                )
              );
            }),
          );
        }}
      </List>
    </>
  );
}

function textIn({ document, rows }: Side, index: number): string {
  const row = rows[index];
  return row ? textOf(document.lines[row.line] as DiffLine).slice(row.from, row.to) : '';
}
