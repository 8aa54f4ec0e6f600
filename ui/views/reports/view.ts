import { showView } from '../../state/navigation.ts';
import { copy } from '../../state/terminal.ts';
import type { View } from '../view.ts';
import { chosenDocument, papersOf, shownPaper } from './papers.ts';
import { Reports } from './reports.tsx';

const LONGEST_LABEL = 18;

export const reports: View = {
  id: 'reports',
  key: 't',
  title: 'Reports',
  help: 'Reports, and a protocol’s plan or design',
  Component: Reports,
  actions: {
    copy: { press: (run) => copy(shownPaper(papersOf(run), chosenDocument.get().title)?.latest ?? '') },
  },
  disabled: (run) => papersOf(run).length === 0 && 'There is no report.',
  isGone: (run) => papersOf(run).length === 0,
  open(run) {
    // It is pinned by its title, so that nothing which comes later takes the page away from its reader.
    const [first] = papersOf(run);
    chosenDocument.set({ title: first?.isDocument ? first.title : null });
    showView('reports');
  },
  offer(run) {
    const papers = papersOf(run);
    const names = papers.map(({ title }) => title.toLowerCase()).join(', ');
    return {
      label: names.length <= LONGEST_LABEL ? names : 'documents',
      rank: run.documents.size > 0 ? 6.5 : 5,
    };
  },
  hints: (run) => [
    papersOf(run).length > 1 && ['next', 'document', 7],
    [['up', 'down'], 'scroll', 5],
    ['search', 'search', 4],
    ['copy', 'copy', 3],
  ],
};
