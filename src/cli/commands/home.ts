import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { HomeChoice } from '../../../ui/pages/home/home.tsx';
import { hasTerminal, withTty } from '../../../ui/terminal/tty.ts';
import { errorMessage } from '../../base/errors.ts';
import { hostPid } from '../../host/client.ts';
import { inspect, type ListedRun } from '../../host/inspect-run.ts';
import { listRuns, projectOf } from '../../runs/catalog.ts';
import { list } from './list.ts';

const MOST_RUNS = 50;

export async function home(): Promise<number> {
  if (!hasTerminal()) {
    console.log(
      'Enbanc supervises coding agents that check each other. `enbanc --help` lists its commands.\n',
    );
    return list({});
  }
  const { checkPreferences } = await import('../../../ui/preferences.ts');
  const { chooseAtHome } = await import('../../../ui/pages/home/home.tsx');
  const starters = await (await import('../launch/from-home.ts')).loadStarters();
  const look = watchRuns();
  return withTty(async () => {
    const place = { root: projectOf(process.cwd()), configFile: null };
    let problem = await checkPreferences(place).then(() => null, errorMessage);
    for (;;) {
      const choice = await chooseAtHome({ look, starters, problem });
      if (!choice) return 0;
      problem = await carryOut(choice).then(() => null, errorMessage);
    }
  });
}

async function carryOut(choice: HomeChoice): Promise<unknown> {
  switch (choice.kind) {
    case 'start':
      return choice.starter.start();
    case 'attach':
      return (await import('./attach.ts')).attach(choice.id, {});
    case 'resume':
      return (await import('./resume.ts')).resume(choice.id, {});
    case 'replay':
      return (await import('./replay.ts')).replay(choice.id, {});
  }
}

/** Reads a journal again only when it has grown, or its host has come or gone. */
function watchRuns(): () => Promise<ListedRun[]> {
  const known = new Map<string, { stamp: unknown[]; run: ListedRun }>();
  let runs: ListedRun[] = [];
  return async () => {
    const looks = listRuns(process.cwd())
      .slice(0, MOST_RUNS)
      .map(async (records) => {
        const size = statSync(records.journal, { throwIfNoEntry: false })?.size;
        // An agent's own dialog is in no journal, so a live run is looked at every few seconds anyway.
        const pid = hostPid(records);
        const stamp = [size, pid, Math.floor(Date.now() / (pid === null ? 60_000 : 5000))];
        const earlier = known.get(records.id);
        const run = earlier && isDeepStrictEqual(earlier.stamp, stamp) ? earlier.run : await inspect(records);
        known.set(records.id, { stamp, run });
        return run;
      });
    const now = await Promise.all(looks);
    if (now.length !== runs.length || now.some((run, index) => run !== runs[index])) runs = now;
    return runs;
  };
}
