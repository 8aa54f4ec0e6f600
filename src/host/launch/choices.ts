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
  const chosen = { ...request, players, options, caps: { ...request.caps, ...caps } };
  // A command that runs many tasks names the protocol of each, and that is the one to change.
  if (request.fromVerb?.protocol && choices.protocol) {
    return { ...chosen, fromVerb: { ...request.fromVerb, protocol: choices.protocol } };
  }
  // The flags that a protocol declares would be refused by another.
  const flags = (choices.protocol ?? firstProtocol) === firstProtocol ? request.flags : undefined;
  return { ...chosen, protocol, flags };
}

/** The protocol whose roles do the work, and its cap on iterations. In a run of many tasks, those of each task. */
export function workingProtocol({ tasks, called = {}, protocol, caps }: Plan): {
  name: string;
  cap: number | null;
} {
  const [name, given] = (tasks && Object.entries(called)[0]) || [];
  return name && given ? { name, cap: given.maxRounds } : { name: protocol, cap: caps.maxIterations };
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
