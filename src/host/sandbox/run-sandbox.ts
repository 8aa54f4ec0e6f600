import { existsSync, lstatSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Adapter } from '../../../runners/agents/adapter.ts';
import { homeOf } from '../../../runners/agents/settings-files.ts';
import type { Sandbox, SandboxRule, TurnRequest } from '../../../runners/contract.ts';
import { cacheFolders, temporaryFolders } from '../../../runners/sandbox/caches.ts';
import { realPath } from '../../../runners/sandbox/mounts.ts';
import { writeWhole } from '../../base/write-whole.ts';
import { userConfigFolder } from '../../config/files.ts';
import { readJournal } from '../../engine/journal/file.ts';
import { type Plan, usersCheckoutOf } from '../../engine/plan.ts';
import type { TurnJob } from '../../engine/ports.ts';
import type { RunRecords } from '../../runs/records.ts';
import { isWithin } from '../../workspace/paths.ts';
import { shimFolder } from '../command-gate/shim.ts';
import { findGitFiles, type GitFiles } from './git-files.ts';
import { startupFiles, startupFolders } from './startup-files.ts';
import { confinedAdapter, isSandboxed } from './state.ts';
import { ownTranscripts } from './transcripts.ts';

/** Decides what each turn and shell line of one run may write and read. Its answers are undefined without a sandbox. */
export class RunSandbox {
  readonly #records: RunRecords;
  readonly #plan: Plan;

  constructor(records: RunRecords, plan: Plan) {
    this.#records = records;
    this.#plan = plan;
  }

  /** For a check or a set-up command. `root` is the checkout, worktree or copy in which it runs. */
  forLine(root: string, writable: string[], hidden: string[] = []): Sandbox | undefined {
    if (!isSandboxed(this.#plan)) return undefined;
    const git = findGitFiles(usersCheckoutOf(this.#plan));
    const common = this.#commonPlaces(process.env);
    return {
      elsewhere: 'write',
      rules: [
        ...rules('write', common),
        ...this.#around(root, git, 'write'),
        ...rules('write', writable),
        ...hidden.flatMap(hiding),
      ],
      forbidden: this.#missingSettings(git),
    };
  }

  forTurn(
    { seat, place, turn, conversation }: TurnJob,
    root: string,
    { agent, env }: Pick<TurnRequest, 'agent' | 'env'>,
  ): Sandbox | undefined {
    const plan = this.#plan;
    if (!isSandboxed(plan)) return undefined;
    const git = findGitFiles(usersCheckoutOf(this.#plan));
    const adapter = confinedAdapter(plan, agent, seat.access);
    const access = adapter && seat.access === 'read' ? 'read' : 'write';
    const shared = (plan.sandbox?.shared ?? []).map((path) => join(plan.repository.root, path));
    const transcripts = ownTranscripts(this.#records, { seat, conversation }, { agent, env });
    return {
      elsewhere: adapter ? 'read' : 'write',
      rules: [
        // It may lie in a temporary folder.
        ...rules('read', adapter ? [homeOf(env)] : []),
        ...rules('write', this.#commonPlaces(env)),
        ...(adapter ? [...agentRules(adapter, env, seat.interactive), ...rules('write', git.keyring)] : []),
        ...this.#around(root, git, access),
        ...rules(access, shared),
        ...(place === 'copy' && seat.part === 'reviewer' ? this.#withoutReviews(seat.role) : []),
        ...transcripts,
        ...rules('write', made([this.#records.turn(turn)])),
      ],
      forbidden: adapter ? [] : this.#missingSettings(git),
      hasOwnTranscripts: transcripts.length > 0,
    };
  }

  /** No setting opens what the sandbox is there to protect. */
  #commonPlaces(env: TurnRequest['env']): string[] {
    const isOurs = (path: string): boolean =>
      [this.#records.home, this.#records.workHome, userConfigFolder()].some((folder) => liesIn(path, folder));
    const listed = (this.#plan.sandbox?.writable ?? []).filter((path) => !isOurs(path));
    return [...temporaryFolders(env), ...made([...cacheFolders(env), ...listed])];
  }

  /** Work in `root` reaches no other checkout of the user's, no setting of git's and nothing of Enbanc's. */
  #around(root: string, git: GitFiles, access: 'read' | 'write'): SandboxRule[] {
    const { repository, configFile } = this.#plan;
    const isCopy = liesIn(root, this.#records.copies);
    // Such as `.husky`. They are part of the work, and git itself must be able to replace them.
    const isProjectFile = (path: string): boolean => liesIn(path, root) && !liesIn(path, git.common);
    const startup = [...startupFiles(process.env), ...startupFolders(process.env)];
    const settings = [...git.hooks, ...git.settings, ...startup, ...(configFile ? [configFile] : [])];
    // A missing one elsewhere is left missing, since it would stay behind in the user's folders.
    if (existsSync(git.common)) made(git.hooks.filter((folder) => isWithin(folder, git.common)));
    // A worktree's commits go to the shared git folder, which also holds the index and HEAD of the user's checkouts.
    const others = [
      ...(realPath(root) === realPath(usersCheckoutOf(this.#plan)) ? [] : [git.own]),
      ...(realPath(root) === realPath(repository.mainCheckout) || git.own === git.common ? [] : [git.common]),
    ].flatMap((folder) => [join(folder, 'index'), join(folder, 'HEAD')]);
    return [
      ...rules('read', [repository.mainCheckout, usersCheckoutOf(this.#plan), repository.root]),
      ...rules('read', [
        this.#records.home,
        this.#records.workHome,
        ...made([userConfigFolder()]),
        ...others,
      ]),
      ...rules(isCopy ? 'read' : access, [git.common]),
      ...(isCopy || realPath(root) === realPath(usersCheckoutOf(this.#plan)) ? [] : branchRules(git, access)),
      ...rules(access, [root]),
      ...rules(
        'read',
        settings.filter((path) => !isProjectFile(path)),
      ),
    ];
  }

  /** Hooks in a checkout are part of the work, or read-only with it. */
  #missingSettings({ hooks, common }: GitFiles): string[] {
    const covered = [usersCheckoutOf(this.#plan), this.#plan.repository.mainCheckout, common];
    return [...startupFiles(process.env), ...hooks].filter(
      (path) => isMissing(path) && !covered.some((folder) => liesIn(path, folder)),
    );
  }

  /** Reviews are in the journal, in turns' folders, in other copies and in protocols' stores, so all else is hidden. */
  #withoutReviews(role: string): SandboxRule[] {
    const { home, workHome, card, lock, snapshots, commands, copies, journal } = this.#records;
    return [
      ...rules('none', [home, workHome]),
      ...rules('read', [shimFolder(home), card, lock, snapshots, commands, join(copies, '_python')]),
      { path: journal, access: 'read', standIn: this.#journalBeforeReviews(role) },
    ];
  }

  /** `enbanc status` and `enbanc command exec` need a journal. */
  #journalBeforeReviews(role: string): string {
    const { journal, scratch } = this.#records;
    // It stays the same from the first review on, and a long run would else read its journal for every reviewer.
    const settled = join(scratch, 'journal-before-reviews.jsonl');
    if (existsSync(settled)) return settled;
    const authors = this.#plan.seats.filter(({ part }) => part === 'author').map((seat) => seat.role);
    const { events } = readJournal(journal);
    const firstReview = events.findIndex(
      (event) => event.type === 'turn.finished' && !authors.includes(event.role),
    );
    const lines = readFileSync(journal, 'utf8').split('\n', firstReview === -1 ? events.length : firstReview);
    const path = firstReview === -1 ? join(scratch, `journal-for-${role}.jsonl`) : settled;
    made([scratch]);
    writeWhole(path, `${lines.join('\n')}\n`, { mode: 0o600 });
    return path;
  }
}

/** A worktree shares the git folder that has the user's branches and submodules. Its own branch is among Enbanc's, and a loose ref counts before a packed one. */
function branchRules({ common }: GitFiles, access: 'read' | 'write'): SandboxRule[] {
  const branches = join(common, 'refs/heads');
  if (!existsSync(branches)) return [];
  const own = join(branches, 'enbanc');
  // The user's `git gc` removes a folder that it has emptied, and the mount would go with it. Git skips this name.
  made([join(own, '.keep')], 0o777);
  return [
    ...rules('read', [branches, join(common, 'packed-refs'), join(common, 'modules')]),
    ...rules(access, [own]),
  ];
}

/** In its own TUI an agent saves what the operator answers to its dialogs. */
function agentRules({ files }: Adapter, env: TurnRequest['env'], isInteractive: boolean): SandboxRule[] {
  const state = files.state(env);
  made(state.filter((path) => extname(path) !== '.json'));
  return [...rules('write', state), ...rules('read', isInteractive ? [] : files.settings(env))];
}

function rules(access: SandboxRule['access'], paths: string[]): SandboxRule[] {
  return paths.map((path) => ({ path, access }));
}

function hiding(path: string): SandboxRule[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  return [stats.isDirectory() ? { path, access: 'none' } : { path, access: 'read', standIn: '/dev/null' }];
}

/** A link that leads nowhere is the user's, and so is what lies in a folder that cannot be read. */
function isMissing(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}

/** Only what exists can be mounted. */
function made(folders: string[], mode = 0o700): string[] {
  for (const folder of folders) {
    try {
      mkdirSync(folder, { recursive: true, mode });
    } catch {
      // It is a file, or no role could make it either.
    }
  }
  return folders;
}

function liesIn(path: string, folder: string): boolean {
  return isWithin(realPath(path) ?? path, realPath(folder) ?? folder);
}
