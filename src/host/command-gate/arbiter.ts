import { errorMessage } from '../../base/errors.ts';
import type { CommandVerdict } from '../../engine/command-gate.ts';
import type { RunLog } from '../../engine/journal/run-log.ts';
import type { TurnJob } from '../../engine/ports.ts';
import type { Answer } from '../../engine/questions.ts';
import type { Entry } from '../../policy/entries.ts';
import { commandText, type Judgement, judge } from '../../policy/judge.ts';
import { ruleFileIn } from '../../policy/rule-file.ts';
import { isWithin } from '../../workspace/paths.ts';
import { warnIfPossible } from '../open-log.ts';
import { addAlways, alwaysFile } from './always.ts';
import { ANSWERS, type Escalation, type GateRequest } from './question.ts';
import { gateMemo, memoChanged, runRules } from './rules.ts';
import type { WaitingRoom } from './waiting-room.ts';

export interface ArbiterOptions {
  log: RunLog;
  /** Of the records. */
  home: string;
  room: WaitingRoom;
  /** Whether anyone could answer a question. */
  canAsk(): boolean;
  /** The running turn of a role in a pane. */
  turnOf(role: string): TurnJob | undefined;
}

const ALLOWED: CommandVerdict = { verdict: 'allow' };
/** Stands for the answer to a question that the answer to another has settled. */
const COVERED: Answer = { choice: ANSWERS.once.id, text: null };
const LONGEST_RECORDED_LINE = 2000;

/** Takes a command from the rules' judgement, through the operator where need be, to its verdict. */
export class Arbiter {
  readonly #options: ArbiterOptions;

  constructor(options: ArbiterOptions) {
    this.#options = options;
  }

  /** What the rules say now. With `more`, as if those entries were confirmed. */
  judge(request: GateRequest, more: Entry[] = []): Judgement {
    const rules = this.#rulesFor(request);
    return judge(request.command, { ...rules, entries: [...rules.entries, ...more] });
  }

  async decide(
    request: GateRequest,
    signal: AbortSignal,
    onAsked?: (id: number) => void,
  ): Promise<CommandVerdict> {
    const judgement = this.judge(request);
    if (judgement.verdict === 'deny') {
      this.#warnOfFault(request);
      return this.#deny(request, judgement.reason, judgement.alternative);
    }
    const verdict =
      judgement.verdict === 'allow' ? ALLOWED : await this.#escalate(request, judgement, signal, onAsked);
    if (verdict.verdict === 'allow') this.#spend(request, judgement.exceptions);
    return verdict;
  }

  async #escalate(
    request: GateRequest,
    { reason, names }: Pick<Escalation, 'reason' | 'names'>,
    signal: AbortSignal,
    onAsked?: (id: number) => void,
  ): Promise<CommandVerdict> {
    const { log, room, canAsk } = this.#options;
    const ruleFile = ruleFileIn(log.state.plan.repository.root);
    if (!canAsk() || signal.aborted) {
      const alternative = `Use the run’s checks, or what ${ruleFile} listed when the run began.`;
      return this.#deny(
        request,
        `${reason} That needs the operator, and nobody is there to ask.`,
        alternative,
      );
    }
    const escalation = { reason, names, ruleFile, entries: this.#entriesThatWouldAllow(request) };
    const asked = room.ask(request, escalation);
    const withdraw = (): unknown => room.withdraw(({ id }) => id === asked.id);
    signal.addEventListener('abort', withdraw);
    onAsked?.(asked.id);
    const answer = await asked.answer;
    signal.removeEventListener('abort', withdraw);
    if (answer === COVERED) return ALLOWED;
    return answer
      ? this.#obey(request, escalation, answer)
      : { verdict: 'deny', reason: 'The question was withdrawn.' };
  }

  #obey(request: GateRequest, { names, entries }: Escalation, { choice, text }: Answer): CommandVerdict {
    const { log, room } = this.#options;
    if (choice === ANSWERS.deny.id || choice === ANSWERS.advise.id) {
      return this.#deny(request, text ? `The operator denied it: ${text}` : 'The operator denied it.');
    }
    const { approved, confirmed } = gateMemo(log.state);
    if (choice === ANSWERS.run.id) log.record(memoChanged(log.state, { approved: [...approved, ...names] }));
    if (choice === ANSWERS.confirm.id)
      log.record(memoChanged(log.state, { confirmed: [...confirmed, ...entries] }));
    if (choice === ANSWERS.always.id) this.#keepAlways(names);
    this.#record(request, true, `the operator answered ${choice}`);
    // Judges of one jury tend to want the same command at the same time.
    room.withdraw((waiting) => this.judge(waiting.request).verdict === 'allow', COVERED);
    return ALLOWED;
  }

  #keepAlways(names: string[]): void {
    const { log, home } = this.#options;
    try {
      addAlways(alwaysFile(home, log.state.plan.repository.mainCheckout), names);
    } catch (error) {
      warnIfPossible(
        log,
        `The answer "always" could not be kept (${errorMessage(error)}), so it counted once.`,
      );
    }
  }

  /** Only those that it needs, so that the operator confirms nothing unseen. */
  #entriesThatWouldAllow(request: GateRequest): Entry[] {
    const allows = (entries: Entry[]): boolean => this.judge(request, entries).verdict === 'allow';
    const text = commandText(request.command);
    let needed = this.#rulesFor(request).unconfirmed.filter(({ command }) => text.includes(command));
    if (!allows(needed)) return [];
    for (const entry of needed) {
      const others = needed.filter((other) => other !== entry);
      if (allows(others)) needed = others;
    }
    return needed;
  }

  #spend(request: GateRequest, used: string[]): void {
    if (used.length === 0) return;
    const { log } = this.#options;
    const exceptions = gateMemo(log.state).exceptions.filter(
      ({ caller, command }) => caller !== callerOf(request) || !used.includes(command),
    );
    log.record(memoChanged(log.state, { exceptions }));
    this.#record(request, true, 'the protocol allows it once');
  }

  #warnOfFault(request: GateRequest): void {
    const { log } = this.#options;
    const { fault } = this.#rulesFor(request);
    const text = `Every command is denied until this is mended: ${fault}`;
    if (fault !== null && !log.state.warnings.includes(text)) warnIfPossible(log, text);
  }

  #rulesFor(request: GateRequest): ReturnType<typeof runRules> {
    const { home, log, turnOf } = this.#options;
    const { role, cwd } = request;
    const rules = runRules(home, log.state, callerOf(request), cwd);
    const turn = role === null ? undefined : turnOf(role);
    if (!turn) return rules;
    const isInCopy = turn.place === 'copy' && isWithin(cwd, turn.cwd);
    return { ...rules, isInCopy, precious: [...rules.precious, turn.cwd] };
  }

  #deny(request: GateRequest, reason: string, alternative?: string): CommandVerdict {
    this.#record(request, false, reason);
    return { verdict: 'deny', reason, alternative };
  }

  #record({ command, role }: GateRequest, allowed: boolean, reason: string): void {
    const line = commandText(command).slice(0, LONGEST_RECORDED_LINE);
    this.#options.log.record({ type: 'command.judged', role, line, allowed, reason });
  }
}

/** A role in a pane has no session, and goes by its name. */
export function callerOf({ session, role }: GateRequest): string | null {
  return session ?? role;
}
