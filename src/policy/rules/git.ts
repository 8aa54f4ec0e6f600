import { programName, type Word } from '../shell/word.ts';

export interface GitCall {
  subcommand: string;
  args: Word[];
  /** An option before the subcommand may point git at another repository, or change what it runs. */
  isRedirected: boolean;
}

const TAKES_VALUE = ['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env', '--attr-source'];
const INERT = ['--no-pager', '-P', '--no-optional-locks'];

/** Looks past the program's folder and git's own options. Null for any other program. */
export function readGit([program, ...rest]: Word[]): GitCall | null {
  if (!program || programName(program.text) !== 'git') return null;
  let index = 0;
  let isRedirected = false;
  for (let option = rest[0]?.text; option?.startsWith('-'); option = rest[index]?.text) {
    isRedirected ||= !INERT.includes(option);
    index += TAKES_VALUE.includes(option) ? 2 : 1;
  }
  return { subcommand: rest[index]?.text ?? '', args: rest.slice(index + 1), isRedirected };
}
