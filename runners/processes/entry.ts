export interface ProcessEntry {
  pid: number;
  started: string;
  /** Grows with the start time. */
  birthOrder: number;
  parent: number;
  /** The pid that leads its session or, where the system hides that, its process group. */
  leader: number;
}

/** The live processes of this machine. Zombies are left out. */
export interface ProcessTable {
  readProcess(pid: number): ProcessEntry | null;
  listProcesses(): ProcessEntry[];
  /** Those of `candidates` that were started with this environment variable. */
  withVariable(name: string, candidates: ProcessEntry[]): ProcessEntry[];
}
