import { prose } from 'enbanc';
import { fixBrief, testBrief } from '../briefs.ts';
import { enterPhase, remember, writeFiles } from '../ops/keeping.ts';
import { fixSchema, testSchema } from '../replies.ts';
import type { Setback, Stint } from '../sprint.ts';

/** Phase 4: the lead puts the merged work right, in the checkout. */
export async function fix({ sprint, iteration }: Stint, setback: Setback, name: string): Promise<void> {
  const key = `${iteration.number}/fix/${name}`;
  await enterPhase(sprint, key, '4 process');
  const { cycle } = setback;
  const schema = fixSchema(cycle?.issues.length ?? 0);
  const job = { job: 'fix', name, brief: fixBrief(sprint, setback), schema };
  const { dispositions, proposals } = await iteration.work('lead', job);
  if (cycle) cycle.dispositions = dispositions;
  await remember(sprint, `${key}/memory`, { proposals });
}

/** Phase 5. It comes before the lanes, so that the tester's files are reviewed too. */
export async function test({ sprint, iteration }: Stint): Promise<void> {
  const key = `${iteration.number}/test`;
  await enterPhase(sprint, key, '5 test');
  const job = { job: 'test', brief: testBrief(sprint), schema: testSchema };
  const { summary, gaps } = await iteration.work('tester', job);
  const untested = gaps.length > 0 ? `\n\n## Still untested\n\n${prose.bullets(gaps)}` : '';
  await writeFiles(sprint, `${key}/results`, {
    'TEST_RESULTS.md': `# The tester’s report\n\n${summary}${untested}`,
  });
}
