import { glyph, type Tone, tone } from '../../../ui/style/tone.ts';
import { counted } from '../../base/quantities.ts';
import { EXIT } from '../../engine/state/status.ts';
import { jsonLine, plain } from '../../reports/plain.ts';
import { type Diagnosis, diagnose } from '../doctor/diagnosis.ts';
import type { Observation } from '../doctor/observation.ts';

const EXIT_BY_FAULT = { machine: EXIT.failure, config: EXIT.usage };

const SIGNS: Record<Observation['status'], [string, Tone]> = {
  ok: [glyph.pass, tone.good],
  note: [glyph.idle, tone.none],
  warning: [glyph.warning, tone.attention],
  problem: [glyph.fail, tone.bad],
};

export async function doctor({ json }: { json?: boolean }): Promise<number> {
  const diagnosis = await diagnose(process.cwd());
  const { fault } = diagnosis;
  console.log(json ? jsonLine({ v: 1, ok: fault === null, ...diagnosis }) : report(diagnosis).join('\n'));
  return fault === null ? 0 : EXIT_BY_FAULT[fault];
}

function report(diagnosis: Diagnosis): string[] {
  const all = Object.values(diagnosis.sections).flat();
  const width = Math.max(...all.map(({ subject }) => subject.length));
  const sections = Object.entries(diagnosis.sections).flatMap(([title, observations]) => [
    title,
    ...observations.map((observation) => line(observation, width)),
    '',
  ]);
  return [...sections, conclusion(diagnosis, all)];
}

/** Long lines are left for the terminal to wrap, so that paths and commands can be copied. */
function line({ status, subject, text }: Observation, width: number): string {
  const [sign, color] = SIGNS[status];
  const hasColors = process.stdout.isTTY && process.stdout.hasColors();
  const label = `${plain(subject).padEnd(width)}  `;
  const indent = ' '.repeat(`  ${sign} ${label}`.length);
  return `  ${hasColors ? color(sign) : sign} ${label}${plain(text).replaceAll('\n', `\n${indent}`)}`;
}

function conclusion({ root }: Diagnosis, all: Observation[]): string {
  const problems = all.filter(({ status }) => status === 'problem');
  if (problems.length === 0) {
    return root === null ? 'This machine is ready for a run in a git repository.' : 'A run can start here.';
  }
  const subjects = new Set(problems.map(({ subject }) => plain(subject)));
  return `No run can start: ${counted(problems.length, 'problem')} to fix, marked ${glyph.fail} (${[...subjects].join(', ')}).`;
}
