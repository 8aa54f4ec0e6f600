import type { Candidate, Submission } from '../vocabulary.ts';

const SUBMISSION = 'submission/';

/** A piece of work as it was put to its reviewers. There is one such object for each candidate and submission. */
export interface Subject {
  tree: string;
  /** Names a part that is reviewed by itself, such as a builder's task or a design. Null for the whole work. */
  part: string | null;
  /** The work is in the author's reply, so it can change while no file does. */
  isText: boolean;
  /** It is a fork's work, and has not been adopted. */
  isApart?: boolean;
}

export function subjectOf(work: Candidate | Submission): Subject {
  const { tree, empty, isDesign = false } = work;
  if ('key' in work)
    return {
      tree,
      part: partNamed(work.label),
      isText: Boolean(work.isApart) && (isDesign || empty),
      isApart: work.isApart,
    };
  return { tree, part: isDesign ? 'design' : null, isText: isDesign || empty };
}

export function partNamed(label: string): string {
  return `${SUBMISSION}${label}`;
}

/** The label of the submission that a subject is, such as a task's id. */
export function labelOf({ part }: Subject): string | null {
  return part?.startsWith(SUBMISSION) ? part.slice(SUBMISSION.length) : null;
}

/** The whole work answers for what was found in any part that is in it, and a part for itself alone. */
export function concerns(foundIn: Subject, judged: Subject): boolean {
  return judged.part === foundIn.part || (judged.part === null && !foundIn.isApart);
}
