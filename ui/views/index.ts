import { candidates } from './candidates/view.ts';
import { diff } from './diff/view.ts';
import { help } from './help/view.ts';
import { inbox } from './inbox/view.ts';
import { reports } from './reports/view.ts';
import { tasks } from './tasks/view.ts';
import { verdicts } from './verdicts/view.ts';
import type { View } from './view.ts';

/** In the order in which the footer and the help name them. */
export const views: View[] = [tasks, candidates, verdicts, diff, reports, inbox, help];

export function viewNamed(id: string | null): View | undefined {
  return views.find((view) => view.id === id);
}
