import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { missingFolder, WorkspaceError } from '../error.ts';
import { splitRecords } from './path-bytes.ts';
import { runProgram } from './run-program.ts';

type Variables = Record<string, string>;
type RunOptions = { input?: Buffer | string; maxBytes?: number };
export type GitResult = { ok: boolean; output: Buffer; complaint: string; cut: boolean };

export const OBJECT_ID = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;

const MAX_OUTPUT_BYTES = 2 ** 30;

/** Of git's variables, only those that say where git and its config are. The rest redirect or reshape it. */
const INHERITED =
  /^GIT_(EXEC_PATH|CEILING_DIRECTORIES|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+))$/;

const SETTINGS = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'core.quotePath=false'];

/** Git in one folder. It runs no hooks, and takes no lock that it can do without. */
export class Git {
  readonly folder: string;
  readonly #variables: Variables;
  readonly #settings: string[];

  constructor(folder: string, variables: Variables = {}, settings: string[] = []) {
    this.folder = folder;
    this.#variables = variables;
    this.#settings = settings;
  }

  with(variables: Variables, folder: string = this.folder): Git {
    return new Git(folder, { ...this.#variables, ...variables }, this.#settings);
  }

  withSettings(...settings: string[]): Git {
    return new Git(this.folder, this.#variables, [...this.#settings, ...settings]);
  }

  async bytes(args: string[], options?: RunOptions): Promise<Buffer> {
    const result = await this.attempt(args, options);
    if (!result.ok) throw this.failure(args, result);
    return result.output;
  }

  /** The output without its last newline. */
  async text(args: string[], options?: RunOptions): Promise<string> {
    const output = await this.bytes(args, options);
    return output.toString().replace(/\n$/, '');
  }

  async records(args: string[], options?: RunOptions): Promise<string[]> {
    return splitRecords(await this.bytes(args, options));
  }

  /** A value of the config, or null when it is not set. */
  async setting(name: string, ...flags: string[]): Promise<string | null> {
    const { ok, output } = await this.attempt(['config', '--null', ...flags, '--get', name]);
    return ok ? (splitRecords(output)[0] ?? null) : null;
  }

  /** Where these files of the git folder are, such as `index`. `.` is the folder that all worktrees share. */
  async paths(...names: string[]): Promise<string[]> {
    const own = join(this.folder, '.git');
    const isOrdinary =
      Object.keys(this.#variables).length === 0 &&
      existsSync(join(own, 'HEAD')) &&
      !existsSync(join(own, 'commondir'));
    if (isOrdinary) return names.map((name) => join(realpathSync(own), name));
    const questions = names.flatMap((name) => (name === '.' ? '--git-common-dir' : ['--git-path', name]));
    return (await this.text(['rev-parse', '--path-format=absolute', ...questions])).split('\n');
  }

  async path(name: string): Promise<string> {
    return (await this.paths(name)).join('\n');
  }

  /** Throws only when git cannot be started. */
  async attempt(
    args: string[],
    { input = '', maxBytes = MAX_OUTPUT_BYTES }: RunOptions = {},
  ): Promise<GitResult> {
    const settings = [...SETTINGS, ...this.#settings].flatMap((setting) => ['-c', setting]);
    const { output, errors, fault, isCut, isMissing } = await runProgram('git', [...settings, ...args], {
      cwd: this.folder,
      env: { ...inheritedVariables(), LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0' },
      variables: this.#variables,
      input,
      maxBytes,
    });
    if (isMissing) throw this.#cannotStart();
    return { ok: fault === null, output, complaint: errors.toString().trim() || (fault ?? ''), cut: isCut };
  }

  failure(args: string[], { complaint }: GitResult): WorkspaceError {
    return new WorkspaceError(
      `git ${args[0]} failed in ${this.folder}:\n${complaint}\nMend what git names, then try again.`,
    );
  }

  #cannotStart(): WorkspaceError {
    if (!existsSync(this.folder)) return missingFolder(this.folder);
    return new WorkspaceError('git was not found on the PATH. Install git, then try again.');
  }
}

function inheritedVariables(): NodeJS.ProcessEnv {
  const variables = Object.entries(process.env);
  return Object.fromEntries(variables.filter(([name]) => !name.startsWith('GIT_') || INHERITED.test(name)));
}
