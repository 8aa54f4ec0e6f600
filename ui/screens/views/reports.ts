import type { RunState } from '../../../src/engine/state/state.ts';
import { plain } from '../../../src/reports/plain.ts';
import { tone } from '../../style/tone.ts';
import { wrap } from '../../style/width.ts';
import type { ViewPage } from './page.ts';

/** What the protocol has announced, the latest first. */
export function reportsPage({ reports }: RunState, width: number): ViewPage {
  const lines = plain([...reports.values()].reverse().join('\n\n')).split('\n');
  return {
    title: 'Reports',
    rows: lines.flatMap((line) => wrap(/^#+ /.test(line) ? tone.strong(line) : line, width)),
  };
}
