/** An open task of a checklist, or an issue. It is plain JSON. */
export interface Item {
  /** Its own id, or else its position among all the file's tasks, so that a tick changes no id. */
  id: string;
  /** One line, without the box, the id, `[P]` and the dependency clause. */
  text: string;
  /** All else that the author needs. It may be empty. */
  detail: string;
  line: number | null;
  /** The open items that must pass first. */
  needs: string[];
  /** The items that must have ended first, passed or not. It has no transitive edges, and items may share one array. */
  after: string[];
  /** The open issues that block this one and are not in the list, such as `#7` or `acme/site#7`. */
  blockedOutside: string[];
  /** What `setBoxes` finds and restores the item by. An issue has none. */
  written?: Written;
}

/** How a task stood in its file when it was listed. */
export interface Written {
  hasOwnId: boolean;
  wording: string;
  /** How many tasks above it had the same wording. */
  twinsAbove: number;
  /** What stood between its brackets, or null for a heading with no box. */
  box: string | null;
  steps: { wording: string; box: string }[];
}
