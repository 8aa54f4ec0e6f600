import { listRuns } from '../../src/host/catalog.ts';
import { hasTerminal, withTty } from '../terminal/tty.ts';
import { inspect, list } from './list.ts';

const MOST_RUNS = 30;

export async function home(): Promise<number> {
  if (!hasTerminal()) {
    console.log(
      'Enbanc supervises coding agents that check each other. `enbanc --help` lists its commands.\n',
    );
    return list({});
  }
  const runs = await Promise.all(listRuns(process.cwd()).slice(0, MOST_RUNS).map(inspect));
  const { requireRepository } = await import('../../src/host/planning.ts');
  const obstacle = await requireRepository(process.cwd()).then(
    () => undefined,
    () => 'this folder is not a git repository',
  );
  const { chooseAtHome } = await import('../screens/home.ts');
  return withTty(async () => {
    const choice = await chooseAtHome(runs, obstacle);
    switch (choice?.kind) {
      case 'demo':
        return (await import('./demo.ts')).demo(undefined, {});
      case 'new':
        return (await import('./run.ts')).run(choice.task, {});
      case 'attach':
        return (await import('./attach.ts')).attach(choice.id, {});
      case 'resume':
        return (await import('./resume.ts')).resume(choice.id, {});
      default:
        return 0;
    }
  });
}
