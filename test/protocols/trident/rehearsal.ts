import { play } from '../../../protocols/trident/loop.ts';
import { newTask } from '../../../protocols/trident/task/task.ts';
import { ASSESSMENT, DESIGN, HIGH, RULING } from './replies.ts';

export const REQUEST = 'Write the work down';

const USUAL = { generator: DESIGN, discriminator: ASSESSMENT, arbiter: RULING };

/**
 * Plays the protocol against an engine in memory. `script` has a list for each of `generator`,
 * `discriminator` and `arbiter` in design, and for `codeDiscriminator` and `codeArbiter` in apply. Each entry
 * is laid over a passing reply, as is all that comes after the list ends. An escalation with no
 * entry left in `answers` ends the rehearsal as `waiting`.
 */
export async function rehearse(verb, script = {}, { limits = {}, task = taskFor(verb), redIn = [] } = {}) {
  const seen = { turns: [], gates: [], escalations: [], reports: [], files: {} };
  const next = (name) => script[name]?.shift();
  const waiting = new Error('waiting');
  let number = 0;

  const begin = async ({ short: label }) => {
    const candidate = {
      tree: `tree-${++number}`,
      files: [{ path: 'work.txt', status: 'added', added: 1, removed: 0 }],
      checks: [
        { command: 'check', passed: !redIn.includes(label), ending: 'exit 1', output: 'CHECK-OUTPUT' },
      ],
    };
    const turn = (role, { job, brief, schema, skills }) => {
      const isFresh = role === 'arbiter' || !seen.turns.some((earlier) => earlier.role === role);
      seen.turns.push({ label, role, job, skills, brief: brief.call ? brief({ isFresh, diff: '' }) : brief });
      const name = job === 'review-code' ? `code${role[0].toUpperCase()}${role.slice(1)}` : role;
      const scores = label.startsWith('r3') && { scores: HIGH };
      return schema ? schema.parse({ ...USUAL[role], ...scores, ...next(name) }) : `ACCOUNT of ${label}`;
    };
    const gate = (decision, override) => {
      seen.gates.push({ label, ...decision });
      return { passed: override?.passed ?? decision.passed, decision, override };
    };
    return {
      number,
      work: async (role, job) => turn(role, job),
      produce: async (role, job) => turn(role, job),
      examine: async () => candidate,
      snapshot: async () => ({ ...candidate, files: [], checks: [] }),
      isWorthJudging: ({ checks }) => checks.every(({ passed }) => passed),
      hearRulings: async () => {},
      panel: (stage) => [{ role: stage }],
      review: async (role, _, job) => ({ reply: turn(role, job), excused: false }),
      position: async (role, _, brief) => turn(role, { job: 'position', brief }),
      gate: async (_, decision) => gate(decision, script.overrides?.[label] ?? null),
      async escalate(_, decision, { text, choices }) {
        seen.escalations.push({ label, text, decision, choices: choices.map(({ id }) => id) });
        const answer = next('answers');
        if (!answer) throw waiting;
        const { accepts } = choices.find(({ id }) => id === answer.choice);
        return {
          answer,
          gate: gate(decision, accepts ? { passed: true, reason: answer.text ?? 'fine' } : null),
        };
      },
    };
  };

  const outcome = await play({
    settings: { verb, task, limits: { maxVersions: 8, maxArbiterFails: 3, maxStalls: 3, ...limits } },
    checks: [],
    skills: [{ name: 'lists', description: 'How lists work', folder: '/skills/lists' }],
    begin,
    today: async () => '2030-01-02',
    conversations: async () => ({}),
    players: async () =>
      Object.fromEntries(Object.keys(USUAL).map((role) => [role, { agent: 'cli', model: role }])),
    writeRecords: async (_, files) => Object.assign(seen.files, files),
    announce: async (_, report) => seen.reports.push(report),
  }).catch((error) => (error === waiting ? 'waiting' : Promise.reject(error)));

  const work = seen.turns.filter(({ job }) => job !== 'position');
  const initials = (label) =>
    work.flatMap((turn) => (turn.label === label ? turn.role[0].toUpperCase() : [])).join('');
  return {
    ...seen,
    outcome,
    /** Such as `r1 GD, r2 GDA`: the roles' initials in each iteration. */
    course: [...new Set(work.map(({ label }) => label))]
      .map((label) => `${label} ${initials(label)}`)
      .join(', '),
    briefs: (role) => seen.turns.filter((turn) => turn.role === role).map(({ brief }) => brief),
    file: (name) => seen.files[`.trident/work/${name}`],
  };
}

function taskFor(verb) {
  const task = newTask('work', REQUEST);
  if (verb !== 'apply') return task;
  const versions = [{ number: 1, title: 'First', body: '#### Design\n\nWrite work.txt.' }];
  return { ...task, design: { ...task.design, status: 'ready', versions } };
}
