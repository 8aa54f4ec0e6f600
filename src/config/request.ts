import type { Caps, Change, PullRequest } from '../engine/plan.ts';
import type { Player } from '../engine/vocabulary.ts';

/** What the command line asks of a new run. It beats every config file. */
export interface RunRequest {
  task: string;
  cwd: string;
  protocol?: string;
  /** Empty leaves the checks to the config. */
  checks: string[];
  /** `AGENT[:MODEL]` by role. */
  agents: Record<string, string>;
  /** Chosen on the launch screen, by role or as `default`. They beat `agents`, and inherit no model. */
  players?: Record<string, Player>;
  /** Chosen there too: protocols' options, by table and key. They count as flags. */
  options?: Record<string, Record<string, unknown>>;
  /** Null takes the config's budget or time limit away. */
  caps: Partial<Caps>;
  /** What a protocol's own verb asks of it. */
  fromVerb?: Record<string, string>;
  /** The flags that a protocol declares, by their names without the dashes. */
  flags?: Record<string, unknown>;
  /** What `enbanc review` has chosen. */
  change?: Change;
  pullRequest?: PullRequest;
  /** The folder from which config, rubrics, skills and protocols are read, in place of the repository's root. */
  configRoot?: string;
  configFile?: string;
  /** The run will get a folder of its own, so the checkout need not be free. */
  worktree?: boolean;
  fullAccess: boolean;
  /** False for `--no-sandbox`. */
  sandbox?: boolean;
}
