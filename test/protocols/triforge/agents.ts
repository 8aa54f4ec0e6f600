export function task(id, more = {}) {
  return { id, title: `Write ${id}`, files: [`${id}.txt`], accept: `${id}.txt exists`, ...more };
}

export function finding(more = {}) {
  return {
    severity: 'P2',
    confidence: 'HIGH',
    file: 'T1.txt',
    line: 1,
    summary: 'it is wrong',
    detail: '',
    ...more,
  };
}

/** The agents of a sprint that passes at once, by job. `project.ts` sends their source to another process. */
export const USUAL = {
  analyse: () => ({ architecture: 'Text files.' }),
  plan: ({ tasks }) => ({ tasks, contracts: 'Each file holds its id.' }),
  'check-plan': () => ({ verdict: 'APPROVED' }),
  build: ({ write, task: id }) => {
    write(`${id}.txt`, `${id}\n`);
    return { summary: 'THE BUILDER’S CLAIM' };
  },
  review: () => ({ status: 'APPROVED', summary: 'Fine.', findings: [] }),
  test: () => ({ summary: 'Nothing to add.' }),
  lane: ({ brief }) => ({
    summary: 'Fine.',
    findings: [],
    coverage: 'complete',
    review_scope: [...brief.matchAll(/^- (\S+) \((added|modified|deleted)/gm)].map(([, path]) => path),
  }),
  fix: ({ brief }) => ({
    summary: 'Fixed.',
    dispositions: [...brief.matchAll(/^(\d+)\. \[/gm)].map(([, n]) => ({
      finding: Number(n),
      disposition: 'fixed',
    })),
  }),
  wrap: () => ({ summary: 'Wrote the files.' }),
};
