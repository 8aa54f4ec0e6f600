import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtIns } from '../api/built-in.ts';
import {
  listProtocols,
  type ProtocolLookup,
  protocolAt,
  protocolFinder,
  protocolOf,
} from '../api/catalog.ts';
import type { Protocol } from '../api/protocol.ts';
import { type ConfigFile, PROJECT_CONFIG, readConfigFile } from '../config/files.ts';
import { makePlan } from '../config/plan.ts';
import { type FoundProtocol, type ProtocolFinder, prepareProtocol } from '../config/setup.ts';
import type { Command } from '../engine/controls/command.ts';
import { dryReplay } from '../engine/dry-replay.ts';
import type { Event } from '../engine/journal/events.ts';
import { readJournal } from '../engine/journal/file.ts';
import { RunLog } from '../engine/journal/run-log.ts';
import { type Plan, usersCheckoutOf } from '../engine/plan.ts';
import { DivergenceError } from '../engine/protocol-error.ts';
import { needsPerson } from '../engine/state/queries.ts';
import { statusOf } from '../engine/state/status.ts';
import { findChange } from '../host/launch/change.ts';
import { placeInWorktree } from '../host/launch/new-run.ts';
import { Session } from '../host/session.ts';
import { RunRecords } from '../runs/records.ts';
import { removeFolder } from '../workspace/folders.ts';
import { type Agent, type AgentTurn, FunctionAgents, shell, writeText } from './agents.ts';

/** Any protocol, whatever its roles, options and settings. */
type AnyProtocol = Pick<Protocol, 'api' | 'name' | 'summary'>;

/** The repository, the command line and the agents of a run under test. */
export interface TestRunOptions {
  /** By seat, role or job. */
  agents: Record<string, Agent>;
  task?: string;
  /** The first commit of a new repository, by path. An `enbanc.toml` among them is read. */
  files?: Record<string, string>;
  /** Files that are written on top and not committed: the change that a protocol that `reviews` gets. */
  change?: Record<string, string>;
  /** A repository to run in, in place of a new one. It stays when the run is disposed of. */
  dir?: string;
  checks?: string[];
  /** The protocol's own flags, by their names without the dashes. */
  flags?: Record<string, unknown>;
  maxIterations?: number;
  /** What a verb of the protocol's would give to `startRun`. */
  fromVerb?: Record<string, string>;
  /** The protocols of your own that it calls, or the paths of their files. */
  calls?: (AnyProtocol | string)[];
  /** As with an operator at the cockpit, dissent holds a gate, and the end of the rounds is a question. */
  attached?: boolean;
}

/** A run under test. No sandbox confines its checks. */
export interface TestRun {
  /** The checkout. */
  readonly dir: string;
  /** Every turn that has begun, in order. */
  readonly turns: AgentTurn[];
  /**
   * Starts or resumes the run, until it has an outcome or needs a person. Then it replays the protocol against the journal
   * as it was after every event, and rejects if a resume from there would go wrong.
   */
  play(): Promise<Status>;
  /** Answers the question that waits, and plays on. */
  answer(choice: string, text?: string): Promise<Status>;
  /** Gives any command of the operator's, also while `play` is at work. Returns the reply, or rejects with the refusal. */
  command(command: Command): Promise<string>;
  /** As `enbanc status --json` gives it. */
  status(): Status;
  events(): Event[];
  /** Paths are from `dir`. */
  read(path: string): string;
  write(path: string, text: string): void;
  /** Runs a shell line in `dir`, and returns its output. */
  sh(line: string): string;
  /** Stops the run, and removes its records and the repository that was made for it. */
  dispose(): Promise<void>;
}

type Status = ReturnType<typeof statusOf>;

/**
 * Plans a run of a protocol, and plays nothing until `play`. A string that ends in `.ts` is the path of a protocol's
 * file, which is loaded as `enbanc run` would load it. Any other is the name of a built-in, or of one in the repository.
 */
export async function testRun(protocol: AnyProtocol | string, options: TestRunOptions): Promise<TestRun> {
  const stage = realpathSync(mkdtempSync(join(tmpdir(), 'enbanc-test-')));
  try {
    const dir = options.dir
      ? realpathSync(options.dir)
      : makeRepository(join(stage, 'repository'), options.files);
    for (const [path, text] of Object.entries(options.change ?? {})) writeText(join(dir, path), text);
    const own = loaded(protocol);
    const given = [own ?? [], ...(options.calls ?? []).map((each) => loaded(each) ?? [])].flat();
    const plan = await planIn(dir, stage, own?.name ?? String(protocol), given, options);
    const records = new RunRecords(join(stage, 'records', 'runs', `test-${stage.slice(-6).toLowerCase()}`));
    mkdirSync(records.folder, { recursive: true });
    RunLog.create(records.journal, records.id, plan.tasks ? await placeInWorktree(plan, records) : plan, []);

    const lookUp: ProtocolLookup = (state, name = state.plan.protocol) =>
      given.find((each) => each.name === name && !each.source)?.protocol ?? protocolOf(state, name);
    return openTestRun(records, lookUp, options, () => removeFolder(stage));
  } catch (error) {
    await removeFolder(stage);
    throw error;
  }
}

/** Null for a mere name. */
function loaded(protocol: AnyProtocol | string): FoundProtocol | null {
  if (typeof protocol === 'string') return protocol.endsWith('.ts') ? protocolAt(protocol) : null;
  return { name: protocol.name, protocol: protocol as Protocol, source: null, warnings: [] };
}

function openTestRun(
  records: RunRecords,
  lookUp: ProtocolLookup,
  options: TestRunOptions,
  remove: () => Promise<void>,
): TestRun {
  const agents = new FunctionAgents(options.agents, records);
  const session = new Session(records, { lookUp, agents });
  const { state } = session;
  const dir = usersCheckoutOf(state.plan);
  const status = (): Status => statusOf(state, records.folder, null);
  const events = (): Event[] => readJournal(records.journal).events;
  /** The length of the journal after each write that has not been replayed yet. */
  const cuts: number[] = [];
  session.log.subscribe(() => cuts.push(state.seq));
  let working: Promise<void> | null = null;

  const work = async (): Promise<void> => {
    working = session.work(() => (options.attached && !needsPerson(state) ? 'attached' : 'headless'));
    await working.finally(() => {
      working = null;
    });
  };
  const play = async (): Promise<Status> => {
    if (state.base) await session.command({ name: 'resume', caps: {}, agents: {} });
    if (state.outcome === null) await work();
    if (agents.errors.length > 0) throw agents.errors.splice(0)[0];

    const journal = events();
    // A fault is the run's own report of a protocol that throws, and `status` has it.
    const hasFault = state.questions.some(({ kind }) => kind === 'fault');
    for (const cut of cuts.splice(0)) {
      if (!hasFault) await requireSamePath(journal.slice(0, cut), (name) => lookUp(state, name));
    }
    return status();
  };
  const command = (given: Command): Promise<string> => session.command(given, { isIdle: working === null });

  return {
    dir,
    turns: agents.turns,
    play,
    async answer(choice, text) {
      await command({ name: 'answer', choice, text });
      return state.outcome ? status() : play();
    },
    command,
    status,
    events,
    read: (path) => readFileSync(join(dir, path), 'utf8'),
    write: (path, text) => writeText(join(dir, path), text),
    sh: (line) => shell(line, dir),
    async dispose() {
      if (working && state.outcome === null) session.log.record({ type: 'operator.stopped' });
      await working;
      session.close();
      await remove();
    },
  };
}

async function requireSamePath(events: Event[], protocol: (name: string) => Protocol): Promise<void> {
  const { seq, type } = events.at(-1) as Event;
  try {
    const [missed] = [...(await dryReplay(events, protocol))].find(([, step]) => !step.mayLapse) ?? [];
    if (missed !== undefined) throw new DivergenceError(missed);
  } catch (cause) {
    throw new Error(`A resume after event ${seq} (${type}) would fail. ${(cause as Error).message}`, {
      cause,
    });
  }
}

async function planIn(
  root: string,
  home: string,
  name: string,
  given: FoundProtocol[],
  { task = 'Do the task', checks = [], flags, fromVerb, maxIterations }: TestRunOptions,
): Promise<Plan> {
  const onDisk = protocolFinder(root);
  const finder: ProtocolFinder = {
    builtIns,
    find: (asked) => given.find((each) => each.name === asked) ?? onDisk.find(asked),
  };
  const names = [...given, ...listProtocols(root)].map((each) => each.name);
  const config = join(root, PROJECT_CONFIG);
  // In place of the user's own config. No program is ever started for this agent.
  const settings = {
    agents: { scripted: { command: ['false'] } },
    roles: { default: { agent: 'scripted' } },
  };
  const files: ConfigFile[] = [
    { path: 'the test', settings, protocols: {} },
    ...(existsSync(config) ? [readConfigFile(config, names)] : []),
  ];
  const caps = { maxIterations };
  const input = {
    request: {
      task,
      cwd: root,
      checks,
      agents: {},
      caps,
      flags,
      fromVerb,
      fullAccess: false,
      sandbox: false,
    },
    files,
    finder,
    repository: { root, subfolder: '', mainCheckout: root, remoteUrl: null },
    installed: [],
    home,
  };
  const plan = makePlan(await prepareProtocol(name, input), input);
  return finder.find(name).protocol.reviews ? { ...plan, change: await findChange(root, {}) } : plan;
}

function makeRepository(dir: string, files: Record<string, string> = { 'README.md': '# Sample\n' }): string {
  mkdirSync(dir);
  for (const [path, text] of Object.entries(files)) writeText(join(dir, path), text);
  shell('git init --quiet --initial-branch=main --template=', dir);
  const settings =
    '[user]\nname = Test\nemail = test@example.com\n[commit]\ngpgsign = false\n[core]\nhooksPath = .git/hooks\n';
  writeText(join(dir, '.git', 'config'), readFileSync(join(dir, '.git', 'config'), 'utf8') + settings);
  shell('git add --all && git commit --quiet --allow-empty --message Start', dir);
  return dir;
}
