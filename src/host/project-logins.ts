import { createHash } from 'node:crypto';
import { join, posix } from 'node:path';
import type { Adapter } from '../../runners/agents/adapter.ts';
import { builtInAgents } from '../../runners/agents/index.ts';
import { readSettings } from '../../runners/agents/settings-files.ts';
import type { ProjectLogin } from '../../runners/contract.ts';
import type { RunLog } from '../engine/journal/run-log.ts';
import { usersCheckoutOf } from '../engine/plan.ts';
import { Git } from '../workspace/git/git.ts';
import { warnIfPossible } from './open-log.ts';

type LoginSource = NonNullable<Adapter['projectLogin']>;
/** By path from the project's root. */
type Texts = Map<string, string>;

/** A new key cannot steer an agent, and is just what an operator changes before a resume. */
const KEY = /(_KEY|_TOKEN)$/;

/**
 * The logins that agents keep in the project, for roles that cannot or must not read them there.
 * An author can write those files. So a tracked one is read from the run's base, and an ignored one
 * counts only as it was when the run began.
 */
export class ProjectLogins {
  readonly #log: RunLog;
  readonly #isNewRun: boolean;
  #ignored: Promise<Map<string, Texts>> | null = null;

  constructor(log: RunLog) {
    this.#log = log;
    this.#isNewRun = log.state.turns.length === 0;
  }

  /** Reads the ignored files, by agent. It must have settled before any turn starts. */
  load(): Promise<Map<string, Texts>> {
    this.#ignored ??= Promise.all(
      builtInAgents.map(
        async ({ name, projectLogin }) =>
          [name, projectLogin ? await this.#readIgnored(name, projectLogin) : new Map()] as const,
      ),
    ).then((entries) => new Map(entries));
    return this.#ignored;
  }

  async of({ name, projectLogin: source }: Adapter): Promise<ProjectLogin | undefined> {
    if (!source) return undefined;
    const { base, plan } = this.#log.state;
    const texts = new Map((await this.load()).get(name));
    const git = new Git(plan.repository.root);
    const readFromBase = async (path: string): Promise<void> => {
      const blob =
        base && (await git.attempt(['cat-file', 'blob', `${base.tree}:${path}`]).catch(() => null));
      if (blob?.ok) texts.set(path, blob.output.toString());
    };
    await Promise.all(source.files.flatMap((file) => this.#pathsOf(file)).map(readFromBase));
    return this.#pick(source, texts);
  }

  async #readIgnored(name: string, source: LoginSource): Promise<Texts> {
    const { plan } = this.#log.state;
    const root = usersCheckoutOf(plan);
    const texts: Texts = new Map();
    for (const path of source.files.flatMap((file) => this.#pathsOf(file))) {
      const text = readSettings(join(root, path));
      if (text !== null && (await new Git(root).attempt(['check-ignore', '--quiet', '--', path])).ok)
        texts.set(path, text);
    }
    if (this.#isAsAtStart(name, this.#pick(source, texts))) return texts;
    const paths = [...texts.keys()].join(' and ');
    warnIfPossible(
      this.#log,
      `The login in ${paths} changed after the run began, so judges do not get it. Export its variables instead.`,
    );
    return new Map();
  }

  /** The journal keeps a digest, since the settings may hold secrets. */
  #isAsAtStart(name: string, { env, settings }: ProjectLogin): boolean {
    const steering = [
      ...Object.entries(env).filter(([variable]) => !KEY.test(variable)),
      ...Object.entries(settings),
    ];
    if (steering.length === 0) return true;
    const { id, memos } = this.#log.state;
    const memo = `project-login/${name}`;
    const digest = createHash('sha256')
      .update(`${id} ${JSON.stringify(steering)}`)
      .digest('hex');
    if (this.#isNewRun) this.#log.record({ type: 'memo.kept', name: memo, value: digest });
    return memos.get(memo) === digest;
  }

  #pick(source: LoginSource, texts: Texts): ProjectLogin {
    return source.pick((file) => this.#pathsOf(file).flatMap((path) => texts.get(path) ?? [])[0] ?? null);
  }

  /** In the folder where the roles work, and else at the root. */
  #pathsOf(file: string): string[] {
    return [...new Set([posix.join(this.#log.state.plan.repository.subfolder, file), file])];
  }
}
