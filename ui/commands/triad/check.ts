import { readConfigFiles } from '../../../src/config/files.ts';
import { mergeSettings } from '../../../src/config/plan.ts';
import { readRun } from '../../../src/host/catalog.ts';
import { projectRules, runRules } from '../../../src/host/command-gate/rules.ts';
import { requireRepository } from '../../../src/host/planning.ts';
import { recordsHome } from '../../../src/host/records.ts';
import { judge, type Rules } from '../../../src/policy/judge.ts';
import { protocols } from '../../../src/protocols/index.ts';
import { jsonLine, plain } from '../../text/plain.ts';
import { type CallerFlags, caller, callersRun } from './caller.ts';

const OUTCOMES = {
  allow: { word: 'allowed', exitCode: 0 },
  deny: { word: 'denied', exitCode: 1 },
  escalate: { word: 'would-escalate', exitCode: 3 },
};

/** Says what the gate would do. It reads a run's journal and never asks its host, so it works in a sandbox. */
export async function check(argv: string[], flags: CallerFlags): Promise<number> {
  const judgement = judge(argv, await rulesHere(flags));
  const { verdict } = judgement;
  const reason = verdict === 'allow' ? undefined : judgement.reason;
  const alternative = verdict === 'deny' ? judgement.alternative : undefined;
  const { word, exitCode } = OUTCOMES[verdict];
  const text = `${word}${reason ? `: ${reason}` : ''}${alternative ? `\nInstead: ${alternative}` : ''}`;
  console.log(flags.json ? jsonLine({ v: 1, verdict, reason, alternative }) : plain(text));
  return exitCode;
}

async function rulesHere(flags: CallerFlags): Promise<Rules> {
  const cwd = process.cwd();
  const records = callersRun(flags);
  const { role, session } = caller(flags);
  if (records) return runRules(records.home, readRun(records), session ?? role, cwd);

  const repository = await requireRepository(cwd);
  const config = readConfigFiles(
    repository.root,
    undefined,
    protocols.map(({ name }) => name),
  );
  return { ...projectRules(recordsHome(), repository, cwd), checks: mergeSettings(config).checks ?? [] };
}
