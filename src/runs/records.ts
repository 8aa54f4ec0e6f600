import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';

/** Where Enbanc keeps its records: outside any repository. */
export function recordsHome(): string {
  const { ENBANC_HOME, XDG_STATE_HOME } = process.env;
  return resolve(ENBANC_HOME || join(XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'enbanc'));
}

/** The paths of one run's records. */
export class RunRecords {
  readonly folder: string;
  readonly id: string;

  constructor(folder: string) {
    this.folder = folder;
    this.id = basename(folder);
  }

  get home(): string {
    return dirname(dirname(this.folder));
  }

  /** Where its copies and worktrees are. */
  get workHome(): string {
    return existsSync(this.workHomeNote) ? readFileSync(this.workHomeNote, 'utf8') : this.home;
  }

  /** It names `workHome` where that is not `home`. */
  get workHomeNote(): string {
    return join(this.folder, 'work-home');
  }

  /** Enbanc's own folders as seen from a checkout, which may hold them. */
  homesFrom(root: string): string[] {
    return [...new Set([this.home, this.workHome])].map((folder) => relative(root, folder));
  }

  get journal(): string {
    return join(this.folder, 'journal.jsonl');
  }

  /** Lets runs be listed without reading their journals. */
  get card(): string {
    return join(this.folder, 'card.json');
  }

  get lock(): string {
    return join(this.folder, 'lock');
  }

  get hostLog(): string {
    return join(this.folder, 'host.log');
  }

  /** The git folder that holds the run's snapshots. */
  get snapshots(): string {
    return join(this.folder, 'snapshots.git');
  }

  /** It exists until the run's worktree is whole. */
  get settingUp(): string {
    return join(this.folder, 'setting-up');
  }

  /** Git's indexes, and other files that may be lost. */
  get scratch(): string {
    return join(this.folder, 'scratch');
  }

  get turns(): string {
    return join(this.folder, 'turns');
  }

  /** A folder for each check and set-up command that ran. */
  get commands(): string {
    return join(this.folder, 'commands');
  }

  /** Files that appeared where the sandbox allows none. They may be the user's, so `clean` leaves them. */
  get setAside(): string {
    return join(this.home, 'set-aside', this.id);
  }

  /** What a reviewer's agent keeps of its conversations, in place of its own home. */
  transcripts(role: string): string {
    return join(this.folder, 'transcripts', role);
  }

  /** The same, for a conversation that a later run may carry on. */
  conversation(id: string): string {
    return join(this.home, 'conversations', encodeURIComponent(id).replaceAll('.', '%2E'));
  }

  /** Apart from the rest, so that a judge who looks around its copy finds no other judge's review. */
  get copies(): string {
    return join(this.workHome, 'copies', this.id);
  }

  /** A place among the copies. Only the user can enter their folder, since they may hold `.env`. */
  amongCopies(name: string): string {
    mkdirSync(this.copies, { recursive: true, mode: 0o700 });
    return join(this.copies, name);
  }

  get sideWorktrees(): string {
    return join(this.workHome, 'side-worktrees', this.id);
  }

  turn({ number, role }: { number: number; role: string }): string {
    return join(this.turns, `${String(number).padStart(3, '0')}-${role}`);
  }

  /** What a turn's pane showed, as an asciicast. */
  recording(turn: { number: number; role: string }): string {
    return join(this.turn(turn), 'pane.cast');
  }
}
