/** What the rules need to know of the place where a line runs. */
export interface Scene {
  cwd: string;
  /** The folders that hold the work, and the user's home. */
  precious: string[];
  exists(path: string): boolean;
  /** Whether HEAD is a review snapshot, which is made to be rewritten. */
  isAtSnapshot(): boolean;
}
