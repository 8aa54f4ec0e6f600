import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { COMMON_VARIABLES, pickVariables } from '../../../runners/agents/variables.ts';
import { runShell, type ShellRequest } from '../../../runners/shell.ts';
import type { CheckResult } from '../../engine/evidence-vocabulary.ts';
import { checksFolderOf, type Plan, usersCheckoutOf } from '../../engine/plan.ts';
import { TestCounter } from '../../evidence/counts/counter.ts';
import { withVerboseGo } from '../../evidence/counts/verbose-go.ts';
import type { RunRecords } from '../../runs/records.ts';
import { withOwnCargoTarget } from '../../workspace/copies/cargo-target.ts';
import { copyEnvironment, withoutGitLocation } from '../../workspace/copies/environment.ts';
import type { Wishes } from '../../workspace/copies/originals.ts';
import {
  environmentIn,
  type PythonProject,
  withOwnEnvironment,
} from '../../workspace/copies/python-environments.ts';
import { withImportsRedirected } from '../../workspace/copies/python-imports.ts';
import { CREDENTIAL } from '../../workspace/ignored/credentials.ts';
import { parentsOf } from '../../workspace/paths.ts';
import { RunSandbox } from '../sandbox/run-sandbox.ts';
import { setAside } from '../sandbox/startup-files.ts';
import { maskCredentials } from './credentials.ts';

const GITHUB_TOKEN = /^(GH|GITHUB)_\w*TOKEN$/;

export interface Line {
  command: string;
  /** The checkout, worktree or copy to run it in. */
  root: string;
  /** From there. */
  folder?: string;
  variables?: Record<string, string>;
  /** The only variables of the user's that it gets, beside the common ones. */
  inherits?: string[];
  /** Files and folders that it must not read. With them, it also gets no variable that is named like a credential. */
  secrets?: string[];
  /** Folders among the records that it must write. */
  writable?: string[];
  /** Counts the tests that it runs: from its output, or failing that from the JUnit files that it writes. */
  count?: 'output' | 'output-and-files';
  signal: AbortSignal;
}

/** The config's `workspace.setup` has failed in a copy. */
export class SetupError extends Error {}

/** Runs the user's shell lines for one run, each with its log among the run's records. */
export class RunShell {
  readonly #records: RunRecords;
  readonly #plan: Plan;
  /** By the folder of their project. */
  readonly #environments = new Map<string, Promise<string | null>>();
  #count: number | undefined;

  constructor(records: RunRecords, plan: Plan) {
    this.#records = records;
    this.#plan = plan;
  }

  async run(line: Line): Promise<CheckResult> {
    const { command, root, folder = '', variables, inherits, secrets, writable = [], count, signal } = line;
    const { commands } = this.#records;
    const cwd = join(root, folder);
    // Git keeps no empty folder, and the run may have been started in one.
    for (const path of [commands, ...(folder ? [cwd] : [])]) mkdirSync(path, { recursive: true });
    this.#count = (this.#count ?? readdirSync(commands).length) + 1;
    const logFolder = join(commands, String(this.#count).padStart(3, '0'));
    // A pull request's code is a stranger's, and must not be able to act on GitHub as the user.
    const withheld = secrets ? CREDENTIAL : this.#plan.pullRequest && GITHUB_TOKEN;
    const all: NodeJS.ProcessEnv = Object.fromEntries(
      Object.entries(this.environment(root)).filter(
        ([name]) => name.startsWith('GIT_CONFIG_') || !withheld?.test(name),
      ),
    );
    const inherited = inherits ? pickVariables(all, [...inherits, ...COMMON_VARIABLES]) : all;
    const env = { ...inherited, ...variables, CI: 'true' };
    const timeoutMs = this.#plan.timeouts.checkMs;
    const sandbox = new RunSandbox(this.#records, this.#plan).forLine(root, writable, secrets);
    const request = { command, cwd, env, sandbox, signal, timeoutMs, folder: logFolder };
    try {
      const result = count ? await runCounted(request, line) : { command, ...(await runShell(request)) };
      return { ...result, output: maskCredentials(result.output, env, [...new Set([root, cwd])]) };
    } finally {
      setAside(sandbox?.forbidden ?? [], this.#records);
    }
  }

  /** The user's environment; in a copy or a worktree, without what leads back to the checkout. */
  environment(root: string): NodeJS.ProcessEnv {
    const { worktree, repository } = this.#plan;
    const sources = [repository.root, ...(worktree ? [worktree.origin] : [])].filter((each) => each !== root);
    if (root === usersCheckoutOf(this.#plan)) return withoutGitLocation(process.env);
    const own = withOwnEnvironment(process.env, usersCheckoutOf(this.#plan), root, this.#checkedFolders);
    const moved = copyEnvironment(own, sources, root);
    const env = withOwnCargoTarget(moved, usersCheckoutOf(this.#plan), root, this.#checkedFolders);
    const name = createHash('sha1').update(root).digest('hex').slice(0, 12);
    return withImportsRedirected(env, sources, root, join(this.#records.amongCopies('_python'), name));
  }

  /** What the config asks for in every copy. */
  wishes(signal: AbortSignal): Pick<Wishes, 'copy' | 'setup' | 'locate'> {
    const { copy, setup: command } = this.#plan.workspace;
    if (command === null) return { copy, setup: null, locate: (project) => this.#locate(project, signal) };
    const setup = async (root: string): Promise<void> => {
      const { passed, ending, output } = await this.run({ command, root, signal });
      if (!passed)
        throw new SetupError(`workspace.setup "${command}" failed in ${root} (${ending}).\n${output}`);
    };
    return { copy, setup };
  }

  /** Only the tool knows its settings. It is asked as a check is run, since it reads what an author may have written. */
  async #locate({ folder, question: command }: PythonProject, signal: AbortSignal): Promise<string | null> {
    const root = usersCheckoutOf(this.#plan);
    if (!existsSync(join(root, folder))) return null;
    const answer =
      this.#environments.get(folder) ??
      this.run({ command, root, folder, signal }).then(({ output }) => environmentIn(output));
    this.#environments.set(folder, answer);
    let found: string | null = null;
    try {
      found = await answer;
      return found;
    } finally {
      // An author may yet install the project that is checked. Others, such as fixtures, are not worth asking again.
      if (!found && (signal.aborted || this.#checkedFolders.includes(folder)))
        this.#environments.delete(folder);
    }
  }

  /** The folder in which the checks run, and those above it. */
  get #checkedFolders(): string[] {
    const folder = checksFolderOf(this.#plan);
    return ['', ...parentsOf(folder), folder];
  }
}

async function runCounted(request: ShellRequest, line: Line): Promise<CheckResult> {
  const { command, root, folder = '', count } = line;
  const counter = new TestCounter({ command, root, folder });
  const goFolder = join(request.folder, 'go');
  const env = withVerboseGo(request.env, goFolder);
  // Files are stamped by a coarser clock than `Date.now()`, so a report could seem older than its check.
  const startedAt = statSync(goFolder).mtimeMs;
  // The check may run `go env -w`.
  const sandbox: ShellRequest['sandbox'] = request.sandbox && {
    ...request.sandbox,
    rules: [...request.sandbox.rules, { path: goFolder, access: 'write' }],
  };
  try {
    const result = await runShell({ ...request, env, sandbox, onOutput: (chunk) => counter.write(chunk) });
    const tests = await counter.finish(count === 'output-and-files' ? startedAt : undefined);
    return { command, ...result, ...(tests && { tests }) };
  } finally {
    // Go's settings may hold a proxy's password, which has no place among the records.
    rmSync(goFolder, { recursive: true, force: true });
  }
}
