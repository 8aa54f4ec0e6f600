import { join, posix } from 'node:path';
import { type Referral, referralJson } from '../../findings/rulings.ts';
import type { Execution } from '../../scope/execution.ts';
import { pathsOf } from '../../state/queries.ts';
import type { Candidate, Snapshot } from '../../vocabulary.ts';

const GUIDES = ['AGENTS.md', 'CLAUDE.md', 'CONTRIBUTING.md', 'REVIEW.md'];
const PATCH = 'change.patch';
const FINDINGS = 'findings.json';

export interface Material {
  /** The project's guides at the base, by path from the root. */
  guides: Map<string, string>;
  diff: string;
  /** Null for a turn that is no review. */
  referrals: Referral[] | null;
}

export interface Attachments {
  /** For the turn's folder, by name. */
  files: Record<string, string>;
  env: Record<string, string>;
  guides: string[];
  patchFile: string | null;
}

export function readGuides({ state, ports }: Execution, base: Snapshot): Promise<Map<string, string>> {
  const folders = new Set(['', '.github', state.plan.repository.subfolder]);
  const paths = [...folders].flatMap((folder) => GUIDES.map((name) => posix.join(folder, name)));
  return ports.workspace.readFiles(base.tree, paths);
}

/** The files that go with a brief. A guide that the work has changed is given as it was, since it is the standard. */
export function attach(
  { state }: Execution,
  folder: string,
  subject: Candidate | null,
  { guides, diff, referrals }: Material,
): Attachments {
  const files: Record<string, string> = {};
  const keep = (name: string, text: string): string => {
    files[name] = text;
    return join(folder, name);
  };
  const work = subject ?? state.iterations.findLast(({ candidate }) => candidate)?.candidate;
  const changed = new Set(pathsOf(work?.files ?? []));
  return {
    files,
    env: referrals
      ? { ENBANC_FINDINGS_FILE: keep(FINDINGS, JSON.stringify(referrals.map(referralJson))) }
      : {},
    guides: [...guides].map(([path, text]) =>
      changed.has(path)
        ? `${path}, as it was before the change: ${keep(`base-${path.replaceAll('/', '-')}`, text)}`
        : posix.relative(`/${state.plan.repository.subfolder}`, `/${path}`),
    ),
    patchFile: diff === '' || subject?.isDesign ? null : keep(PATCH, diff),
  };
}
