import type { RunRequest } from '../../config/request.ts';
import { type Caps, checksFolderOf, type Jury, type Plan } from '../../engine/plan.ts';
import type { Player } from '../../engine/vocabulary.ts';

/** What can be changed on the launch screen. */
export type Part = 'roles' | 'jury' | 'protocol' | 'checks' | 'limits';

/** What the user has changed there. It beats the command line. */
export interface Choices extends Pick<RunRequest, 'protocol' | 'players' | 'options'> {
  /** Null takes a limit away. */
  caps?: Partial<Caps>;
  checks?: { lines: string[]; folder: string };
}

/** A request with the choices in it, but for the checks, which no protocol sees. */
export function chosenRequest(request: RunRequest, choices: Choices, firstProtocol: string): RunRequest {
  const { protocol = request.protocol, players = {}, options, caps } = choices;
  // The flags that a protocol declares would be refused by another.
  const flags = (choices.protocol ?? firstProtocol) === firstProtocol ? request.flags : undefined;
  return { ...request, protocol, players, options, flags, caps: { ...request.caps, ...caps } };
}

/** `default` stands for all roles, and so undoes the choices for single ones. */
export function withPlayer(choices: Choices, role: string, player: Player): Choices {
  return { ...choices, players: { ...(role !== 'default' && choices.players), [role]: player } };
}

export function withJury(choices: Choices, { table, option }: Jury, members: string[]): Choices {
  return { ...choices, options: { ...choices.options, [table]: { [option]: members } } };
}

/** The checks stay in their folder. The first ones run where the run was started, as those of `--check` do. */
export function withChecks(choices: Choices, plan: Plan, lines: string[]): Choices {
  if (
    lines.length === plan.checks.length &&
    lines.every((line, index) => line === plan.checks[index]?.trim())
  ) {
    return choices;
  }
  const folder = plan.checks.length === 0 ? plan.repository.subfolder : checksFolderOf(plan);
  return { ...choices, checks: { lines, folder } };
}
