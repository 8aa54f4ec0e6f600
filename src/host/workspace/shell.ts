import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runShell } from '../../../runners/shell.ts';
import type { Plan } from '../../engine/plan.ts';
import type { CheckResult } from '../../engine/vocabulary.ts';
import type { RunRecords } from '../../runs/records.ts';
import { copyEnvironment, withoutGitLocation } from '../../workspace/copies/environment.ts';
import type { Wishes } from '../../workspace/copies/originals.ts';
import { withImportsRedirected } from '../../workspace/copies/python-imports.ts';
import { RunSandbox } from '../sandbox/run-sandbox.ts';

export interface Line {
  command: string;
  /** The checkout, worktree or copy to run it in. */
  root: string;
  /** From there. */
  folder?: string;
  variables?: Record<string, string>;
  /** Folders among the records that it must write. */
  writable?: string[];
  signal: AbortSignal;
}

/** Runs the user's shell lines for one run, each with its log among the run's records. */
export class RunShell {
  readonly #records: RunRecords;
  readonly #plan: Plan;
  #count: number | undefined;

  constructor(records: RunRecords, plan: Plan) {
    this.#records = records;
    this.#plan = plan;
  }

  async run({ command, root, folder = '', variables, writable = [], signal }: Line): Promise<CheckResult> {
    const { commands } = this.#records;
    const cwd = join(root, folder);
    // Git keeps no empty folder, and the run may have been started in one.
    for (const path of [commands, ...(folder ? [cwd] : [])]) mkdirSync(path, { recursive: true });
    this.#count = (this.#count ?? readdirSync(commands).length) + 1;
    const logFolder = join(commands, String(this.#count).padStart(3, '0'));
    const env = { ...this.environment(root), ...variables, CI: 'true' };
    const timeoutMs = this.#plan.timeouts.checkMs;
    const sandbox = new RunSandbox(this.#records, this.#plan).forLine(root, writable);
    return {
      command,
      ...(await runShell({ command, cwd, env, sandbox, signal, timeoutMs, folder: logFolder })),
    };
  }

  /** The user's environment; in a copy or a worktree, without what leads back to the checkout. */
  environment(root: string): NodeJS.ProcessEnv {
    const { worktree, repository } = this.#plan;
    const sources = [repository.root, ...(worktree ? [worktree.origin] : [])].filter((each) => each !== root);
    if (root === (worktree?.origin ?? repository.root)) return withoutGitLocation(process.env);
    const env = copyEnvironment(process.env, sources, root);
    const name = createHash('sha1').update(root).digest('hex').slice(0, 12);
    return withImportsRedirected(env, sources, root, join(this.#records.copies, '_python', name));
  }

  /** What the config asks for in every copy. */
  wishes(signal: AbortSignal): Pick<Wishes, 'copy' | 'setup'> {
    const { copy, setup: command } = this.#plan.workspace;
    if (command === null) return { copy, setup: null };
    const setup = async (root: string): Promise<void> => {
      const { passed, ending, output } = await this.run({ command, root, signal });
      if (!passed) throw new Error(`workspace.setup "${command}" failed in ${root} (${ending}).\n${output}`);
    };
    return { copy, setup };
  }
}
