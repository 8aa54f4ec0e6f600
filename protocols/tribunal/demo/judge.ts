import { runTests, show } from 'enbanc/demo';
import { type Fault, PROBES, type Probe } from './probes.ts';
import { loadSubject, SOURCE_FILE } from './subject.ts';

const CAP_WHEN_BROKEN = 0.55;
const CAP_WHEN_CRITICAL = 0.3;

interface Trial {
  probe: Probe;
  fault: Fault | null;
}

/** Runs the role's probes on the code in the working folder, and derives the whole verdict from them. */
export async function judge(role: string): Promise<object> {
  if (role.startsWith('adversarial')) await runTests();
  const trials = await runProbes(probesOf(role));
  const findings = trials.flatMap(({ probe, fault }) =>
    fault
      ? { text: fault.text, blocking: probe.criterion !== 'clarity', file: probe.file, line: fault.line }
      : [],
  );
  const passed = !findings.some(({ blocking }) => blocking);
  const scores = criterionScores(trials);
  const score = Math.min(rounded(mean(Object.values(scores))), cap(trials, passed));
  await show(passed ? 'good' : 'bad', `${passed ? 'PASS' : 'FAIL'} ${score.toFixed(2)}: ${tally(trials)}`);
  return { score, passed, criterion_scores: scores, feedback_summary: summary(trials), findings };
}

/** Any role's view for an escalation: what its probes show now. */
export async function position(role: string): Promise<string> {
  return summary(await runProbes(probesOf(role)));
}

/** A second seat, such as `security-2`, probes as the first does. */
function probesOf(role: string): Probe[] {
  return Object.entries(PROBES).find(([type]) => role.startsWith(type))?.[1] ?? PROBES.standard;
}

async function runProbes(probes: Probe[]): Promise<Trial[]> {
  await show('action', `Probe ${SOURCE_FILE}`);
  const subject = await loadSubject();
  const trials = probes.map((probe) => ({ probe, fault: probe.fault(subject) }));
  for (const { probe, fault } of trials) await show(fault ? 'bad' : 'good', fault?.text ?? probe.label);
  return trials;
}

function criterionScores(trials: Trial[]): Record<string, number> {
  const criteria = [...new Set(trials.map(({ probe }) => probe.criterion))];
  return Object.fromEntries(
    criteria.map((name) => [name, scoreOf(trials.filter(({ probe }) => probe.criterion === name))]),
  );
}

/** A clean record scores higher the more probes it rests on; one fault puts the score under 0.6. */
function scoreOf(trials: Trial[]): number {
  const held = trials.filter(({ fault }) => !fault).length;
  return rounded(
    held === trials.length ? Math.min(0.82 + 0.04 * held, 0.95) : 0.2 + (0.4 * held) / trials.length,
  );
}

function cap(trials: Trial[], passed: boolean): number {
  if (trials.some(({ fault }) => fault?.critical)) return CAP_WHEN_CRITICAL;
  return passed ? 1 : CAP_WHEN_BROKEN;
}

function summary(trials: Trial[]): string {
  const faults = trials.flatMap(({ fault }) => fault ?? []);
  if (faults.some(({ critical }) => critical)) {
    return `${tally(trials)}. An author's title can name a file outside posts/.`;
  }
  return faults[0] ? `${tally(trials)}. First fault: ${faults[0].text}.` : `${tally(trials)}.`;
}

function tally(trials: Trial[]): string {
  return `${trials.filter(({ fault }) => !fault).length} of ${trials.length} probes hold`;
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function rounded(value: number): number {
  return Math.round(value * 100) / 100;
}
