import { configFiles } from '../../../api/catalog.ts';
import { mergeSettings } from '../../../config/plan.ts';
import { projectRules, runRules } from '../../../host/command-gate/rules.ts';
import { requireRepository } from '../../../host/launch/planning.ts';
import { judge, type Rules } from '../../../policy/judge.ts';
import { jsonLine, plain } from '../../../reports/plain.ts';
import { readRun } from '../../../runs/catalog.ts';
import { recordsHome } from '../../../runs/records.ts';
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
  const config = configFiles(repository.root);
  return { ...projectRules(recordsHome(), repository, cwd), checks: mergeSettings(config).checks ?? [] };
}
