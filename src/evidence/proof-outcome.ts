import { basename } from 'node:path';
import type { CheckResult, Proof, ProofResult } from '../engine/evidence-vocabulary.ts';

const NEVER_RAN = /^(exit 12[67]$|timed out|could not start)/;
/** What shells, interpreters and test runners say when a program, a module or the test itself is missing. */
const SOMETHING_MISSING =
  /: command not found$|^\S*sh: \d+: .*: not found$|bash: -c: line \d+: (syntax error|unexpected EOF)|Cannot find (module|package)|ERR_MODULE_NOT_FOUND|Failed to (load url|resolve import)|No module named|can't open file|cannot load such file|no required module provides package|is not in (std|GOROOT)|can't find crate|no test target named|Missing script:|No rule to make target|could not determine executable to run|^Could not find '|file or directory not found|^no tests ran|No test( file)?s found|^(ba|z|da)?sh: .*No such file or directory$/m;

/** What the runs of a proof come to. A failure proves something only if it comes from the code, and every time. */
export function proofOutcome({ files = {} }: Proof, runs: CheckResult[], ranAtFirst = 0): ProofResult {
  const red = runs.filter(({ passed }) => !passed);
  const unrun = red.find(
    ({ ending, output }) =>
      NEVER_RAN.test(ending) || SOMETHING_MISSING.test(output) || isMistyped(files, output),
  );
  const { ending, output, tests } = unrun ?? red[0] ?? (runs[0] as CheckResult);
  const ran = tests?.ran ?? 0;
  if (unrun) return { outcome: 'could-not-run', isGreen: false, ending, output };
  if (red.length === runs.length)
    return { outcome: 'reproduced', isGreen: false, ran: tests?.ran, ending, output };
  // Where it brought its own tests, it must run as many as it did at first.
  const isAvoided =
    red.length === 0 &&
    ranAtFirst > 0 &&
    (ran < (Object.keys(files).length > 0 ? ranAtFirst : 1) || Boolean(tests?.failures));
  if (isAvoided)
    return {
      outcome: 'could-not-run',
      isGreen: false,
      ending: `${ending}, but its tests did not all run and pass`,
      output,
    };
  const isGreen = red.length === 0;
  return {
    outcome: 'not-reproduced',
    isGreen,
    ending: isGreen ? ending : `${ending} in one run of two`,
    output,
  };
}

/** Node and Python name the file a few lines above a syntax error in it. */
function isMistyped(files: Record<string, string>, output: string): boolean {
  const lines = output.split('\n');
  const error = lines.findIndex((line) => /^\W*(E\s+)?(Syntax|Indentation)Error\b/.test(line));
  const place = lines
    .slice(Math.max(0, error - 5), Math.max(0, error))
    .findLast((line) => /:\d+$|", line \d+$/.test(line));
  return Object.keys(files).some((path) => place?.includes(basename(path)));
}
