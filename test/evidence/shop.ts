import { judge, protocol } from '../api/protocols.ts';
import { approve, playRun } from '../support/kit.ts';

/** Shell is quicker to start than a test runner, and these tests run their suite many times. */
const RUNNER = `n=0; failed=0
check() { n=$((n+1)); if [ "$2" = "$3" ]; then echo "ok $n - $1"; else echo "not ok $n - $1"; failed=1; fi; }
. ./price.sh
for file in test/*.sh; do . "./$file"; done
echo "1..$n"; exit $failed
`;

export const SOURCE = 'double() { echo $(($1 * 2)); }\nhalf() { echo $(($1 / 2)); }\n';
export const BUGGY = SOURCE.replace('* 2', '* 3');
export const TESTS = 'check doubles "$(double 2)" 4\ncheck halves "$(half 8)" 4\n';
export const FILES = { 'run-tests': RUNNER, 'price.sh': SOURCE, 'test/price.sh': TESTS };

const loop = protocol(async (run) => {
  let feedback = '';
  for await (const round of run.rounds(4)) {
    await round.turn('coder', `Work. ${feedback}`);
    const gate = await judge(round);
    if (gate.passed) return gate;
    feedback = gate.feedback;
  }
});

export const ruling = (stands) => (turn) => ({
  ...approve(),
  rulings: turn.findings.map(({ id }) => ({ id, stands })),
});

/** Plays a run in which the coder writes the files of `edits[n]` in its nth turn. */
export async function playShop(
  edits,
  { files = {}, critic = ruling(false), says = () => 'Done.', ...options } = {},
) {
  const coder = (turn) => {
    for (const [path, text] of Object.entries(edits[turn.call - 1] ?? {})) turn.write(path, text);
    return says(turn);
  };
  const run = await playRun(options.protocol ?? loop, {
    checks: ['sh run-tests'],
    ...options,
    files: { ...FILES, ...files },
    agents: { coder, critic },
  });
  return {
    ...run,
    asked: () => run.status().questions.map(({ kind }) => kind),
    reasons: () => run.status().gates.map(({ reason }) => reason),
    briefs: (role) => run.turns.flatMap((turn) => (turn.role === role ? turn.brief : [])),
    ownFindings: () => run.status().findings.filter(({ raised_by }) => raised_by.includes('enbanc')),
    evidence: () => run.events().findLast(({ type }) => type === 'candidate.examined').candidate.evidence,
  };
}
