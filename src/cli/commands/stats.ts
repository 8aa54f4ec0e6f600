import { printChart } from '../../../ui/bar-chart.ts';
import { jsonLine } from '../../reports/plain.ts';
import { statsChart } from '../../reports/stats-chart.ts';
import { projectStats } from '../../runs/stats/project-stats.ts';

export function stats({ json }: { json?: boolean }): number {
  const found = projectStats(process.cwd());
  if (json) console.log(jsonLine(found));
  else printChart(statsChart(found));
  return 0;
}
