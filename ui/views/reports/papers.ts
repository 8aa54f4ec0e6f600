import type { RunState } from '../../../src/engine/state/state.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { uiSlice } from '../../state/ui.ts';

/** Something that the protocol has written for the operator to read. */
export interface Paper {
  title: string;
  markdown: string;
  /** What a copy takes. */
  latest: string;
  isDocument: boolean;
}

/** The title of the document that is shown. Null shows the first paper. */
export const chosenDocument = uiSlice<{ title: string | null }>({ title: null });

/** The reports as one paper, the latest first, and then each document. */
export function papersOf({ reports, documents }: RunState): Paper[] {
  const texts = [...reports.values()].reverse();
  const [latest] = texts;
  const all =
    latest === undefined
      ? []
      : [{ title: 'Reports', markdown: texts.join('\n\n'), latest, isDocument: false }];
  const each = [...documents].map(([title, markdown]) => ({
    title: oneLine(title),
    markdown,
    latest: markdown,
    isDocument: true,
  }));
  return [...all, ...each.reverse()];
}

export function shownPaper(papers: Paper[], chosen: string | null): Paper | undefined {
  return papers.find(({ title, isDocument }) => isDocument && title === chosen) ?? papers[0];
}
