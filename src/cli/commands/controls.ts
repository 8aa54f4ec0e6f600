import { UsageError } from '../../base/errors.ts';
import type { Command } from '../../engine/controls/command.ts';
import type { BreakMode } from '../../engine/vocabulary.ts';
import { sendCommand } from '../../host/send-command.ts';
import { jsonLine, plain } from '../../reports/plain.ts';
import { readRun } from '../../runs/catalog.ts';
import { readPlace } from './place.ts';
import { runToChange, type TargetFlags } from './target.ts';

interface ControlFlags extends TargetFlags {
  json?: boolean;
  role?: string;
  agent?: string;
  text?: string;
  question?: string;
  task?: string;
}

/** The operator's controls as commands. Each returns once the journal has it. */
export const controls = {
  pause: bare('pause'),
  freeze: bare('freeze'),
  continue: bare('continue'),
  step: bare('step'),
  stop: bare('stop'),
  break: (mode: BreakMode, flags: ControlFlags) => send({ name: 'break', mode }, flags),
  override: (result: string, flags: ControlFlags & { reason: string; iteration?: number }) =>
    send(
      { name: 'override', passed: result === 'pass', reason: flags.reason, iteration: flags.iteration },
      flags,
    ),
  escalate: (how: string, flags: ControlFlags) => send(escalation(how, flags), flags),
  note: (text: string, flags: ControlFlags) =>
    send({ name: 'note', text, role: flags.role, task: flags.task }, flags),
  pick: (candidate: string, flags: ControlFlags) => send({ name: 'pick', candidate }, flags),
  async comment(place: string, text: string, flags: ControlFlags) {
    const state = readRun(runToChange(undefined, flags));
    return send(
      { name: 'comment', ...(await readPlace(place, state, flags.task)), text, task: flags.task },
      flags,
    );
  },
  retry: (role: string, flags: ControlFlags) => send({ name: 'retry', role }, flags),
  waive: (id: string, flags: ControlFlags & { reason: string; false?: boolean }) =>
    send({ name: 'waive', id, reason: flags.reason, isFalse: flags.false }, flags),
  rewind: (iteration: number, flags: ControlFlags & { force?: boolean }) =>
    send({ name: 'rewind', iteration, force: flags.force }, flags),
  answer: (choice: string, flags: ControlFlags) =>
    send({ name: 'answer', choice, text: flags.text, question: flags.question }, flags),
};

function bare(name: 'pause' | 'freeze' | 'continue' | 'step' | 'stop') {
  return (run: string | undefined, flags: ControlFlags): Promise<number> =>
    send({ name }, { ...flags, run: run ?? flags.run });
}

function escalation(how: string, flags: ControlFlags): Command {
  if (how === 'decide') return { name: 'decide' };
  const [, role = flags.role, agent] = /^(?:([^=:]+)=)?(.*)$/s.exec(flags.agent ?? '') ?? [];
  if (how === 'second-opinion') return { name: 'second-opinion', role, agent: agent || undefined };
  if (!role || !agent) {
    throw new UsageError(
      'Say who gets which role, as in: enbanc escalate reassign --agent actor=claude:opus',
    );
  }
  return { name: 'reassign', role, agent };
}

export async function send(command: Command, flags: ControlFlags): Promise<number> {
  const records = runToChange(undefined, flags);
  const { message, hasHost } = await sendCommand(records, command);
  if (flags.json) {
    console.log(jsonLine({ v: 1, id: records.id, message, live: hasHost }));
    return 0;
  }
  console.log(plain(message));
  if (!hasHost && !readRun(records).outcome) {
    console.log(`The run has no host: \`enbanc resume ${records.id}\` goes on from here.`);
  }
  return 0;
}
