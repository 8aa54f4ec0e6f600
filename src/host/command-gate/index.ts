import type { CommandGate, CommandVerdict } from '../../engine/command-gate.ts';

const CLOSED: CommandVerdict = { verdict: 'deny', reason: 'The command gate is not built yet.' };

export class RunCommandGate implements CommandGate {
  decide = async (): Promise<CommandVerdict> => CLOSED;
  dryRun = (): CommandVerdict => CLOSED;
  pending = (): [] => [];
  cancel = (): number[] => [];
  allowOnce(): void {}
}
