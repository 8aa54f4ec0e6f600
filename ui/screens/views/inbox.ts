import type { OpenQuestion } from '../../../src/engine/questions.ts';
import { currentIteration } from '../../../src/engine/state/queries.ts';
import { oneLine, plain } from '../../../src/reports/plain.ts';
import { answerItems } from '../../cockpit/answering.ts';
import type { Cockpit } from '../../cockpit/cockpit.ts';
import { menuLines } from '../../dialogs/lines.ts';
import type { InboxView } from '../../store.ts';
import { tone } from '../../style/tone.ts';
import { wrap } from '../../style/width.ts';
import { styleDiffLine } from './diff.ts';
import type { ViewPage } from './page.ts';
import { positionColumns } from './positions.ts';

const LONGEST_DETAIL = 20_000;

export function inboxPage(cockpit: Cockpit, view: InboxView, width: number, height: number): ViewPage {
  const { state } = cockpit;
  const index = state.questions.findIndex(({ id }) => id === view.question);
  const question = state.questions[index];
  if (!question) return { title: 'Inbox', rows: ['Nothing waits for you.'] };

  const record = currentIteration(state);
  const detail = question.detail === '' ? [] : ['', ...detailLines(question, width)];
  const positions = question.kind === 'escalation' && record ? positionColumns(state, record, width) : [];
  const choices = menuLines(
    { items: answerItems(cockpit, question), selected: view.selected },
    width,
    height - 2,
  );
  const place = state.questions.length > 1 ? ` · ${index + 1} of ${state.questions.length}` : '';
  return {
    title: `Inbox${place} · ${question.kind.replaceAll('-', ' ')}`,
    rows: [...wrap(oneLine(question.text, 2000), width).map(tone.strong), ...detail, ...positions],
    below: ['', ...choices],
  };
}

function detailLines({ kind, detail }: OpenQuestion, width: number): string[] {
  const lines = plain(detail.slice(0, LONGEST_DETAIL)).trim().split('\n');
  const cut = detail.length > LONGEST_DETAIL ? ['… `enbanc status --json` has the rest.'] : [];
  return [...lines, ...cut].flatMap((line) => wrap(kind === 'tampering' ? styleDiffLine(line) : line, width));
}
