import type { ReactNode } from 'react';
import { Markdown } from '../../components/markdown.tsx';
import { Page } from '../../components/page.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { ViewFrame } from '../../components/view-frame.tsx';
import { useRun } from '../../state/run.ts';
import { setUi } from '../../state/ui.ts';
import { chosenDocument, type Paper, papersOf, shownPaper } from './papers.ts';

export function Reports(): ReactNode {
  const papers = useRun(papersOf);
  const paper = shownPaper(papers, chosenDocument.use().title);
  if (!paper) return null;
  const page = (
    <Page>
      <Markdown>{paper.markdown}</Markdown>
    </Page>
  );
  return (
    <ViewFrame details={[paper.isDocument && paper.title]}>
      {papers.length === 1 ? (
        page
      ) : (
        <Tabs
          items={papers}
          chosen={papers.indexOf(paper)}
          onChoose={(index) => show(papers[index])}
          label={({ title }) => title}
        >
          {page}
        </Tabs>
      )}
    </ViewFrame>
  );
}

function show(paper?: Paper): void {
  chosenDocument.set({ title: paper?.isDocument ? paper.title : null });
  setUi({ scroll: 0 });
}
