import { Text } from 'ink';
import { type ReactNode, useEffect, useReducer } from 'react';
import type { Screen } from '../../../src/api/verb.ts';
import { clip } from '../../style/width.ts';
import { Hints, Page } from '../components/page.tsx';
import { Scroller } from '../components/scroller.tsx';
import { useKeys } from '../components/use-keys.ts';
import { showPage } from '../show-page.tsx';
import { useSize } from '../terminal/context.ts';

type Source = Parameters<Screen['showLive']>[0];

const HINTS = [
  { key: '↑↓', label: 'scroll' },
  { key: 'q', label: 'leave' },
];

/** Shows the lines that a protocol's verb keeps up to date, until the user leaves. */
export async function showLive(source: Source): Promise<void> {
  const failure = await showPage<Error | null>((finish) => <Live source={source} onEnd={finish} />);
  if (failure) throw failure;
}

function Live({ source, onEnd }: { source: Source; onEnd(failure: Error | null): void }): ReactNode {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useEffect(() => source.follow(redraw, onEnd), [source, onEnd]);
  useKeys({ q: () => onEnd(null), escape: () => onEnd(null) });
  const { cols, rows } = useSize();
  const lines = source.lines({ cols: cols - 2, rows: rows - 1 });
  return (
    <Page>
      <Scroller>
        <Text>{lines.map((line) => clip(line, cols - 2)).join('\n')}</Text>
      </Scroller>
      <Hints hints={HINTS} />
    </Page>
  );
}
