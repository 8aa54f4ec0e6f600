import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { slugOf } from '../../../protocols/trident/task/choose.ts';
import { generatorFile } from '../../../protocols/trident/task/generator-file.ts';
import { newTask } from '../../../protocols/trident/task/task.ts';
import { fold } from '../../../src/engine/state/fold/index.ts';
import { exitCodeOf } from '../../../src/engine/state/status.ts';
import { startRun } from '../../support/kit.ts';
import { ASSESSMENT, DESIGN, HIGH, RULING } from './replies.ts';

/** A check that is red while `work.txt` holds `CHECK-OUTPUT`, which it then prints. */
export const CHECK = '! grep -s OUTPUT work.txt';

/**
 * Plans a verb of Trident's on the test kit. `script` may have `generator`, `discriminator` and `arbiter` for the design,
 * and `coder`, `codeDiscriminator`, `codeArbiter` and `rulings` for apply. Each is a list with an entry for each turn, or a function
 * of the turn. What it gives is laid over a passing reply. `limits` is the `[trident]` table.
 */
export async function startTrident(verb, script = {}, { task = 'Work', limits, files, ...options } = {}) {
  const slug = slugOf(task);
  const entries = (type) => run.events().filter((event) => event.type === type);
  const labels = () =>
    new Map(entries('iteration.started').map((event) => [event.iteration, event.label.short]));
  const labelled = (items) => {
    const known = labels();
    return items.map((item) => ({ ...item, label: known.get(item.iteration) }));
  };
  const agent = (turn) => reply({ ...turn, label: labels().get(turn.iteration) }, script);

  const run = await startRun('trident', {
    task,
    fromVerb: { verb },
    files: {
      'README.md': '# Sample\n',
      ...(limits && { 'enbanc.toml': stringify({ trident: limits }) }),
      ...(verb === 'apply' && { [`.trident/${slug}/generator.md`]: readyDesign(slug, task) }),
      ...files,
    },
    agents: {
      design: agent,
      implement: agent,
      'review-design': agent,
      'review-code': agent,
      position: agent,
    },
    ...options,
  });

  return {
    ...run,
    get turns() {
      return labelled(run.turns);
    },
    /** The outcome, or else the kind of the question that the run waits at. */
    get outcome() {
      const { outcome, questions } = run.status();
      return outcome ?? questions[0]?.kind;
    },
    get exitCode() {
      return exitCodeOf(fold(run.events()));
    },
    /** Such as `r1 GD, r2 GDA`: the initials of the roles that worked or reviewed in each iteration. */
    get course() {
      const turns = run.turns.filter(({ job }) => job !== 'position');
      const initials = (number) =>
        turns.flatMap(({ iteration, role }) => (iteration === number ? role[0].toUpperCase() : [])).join('');
      return [...labels()].map(([number, label]) => `${label} ${initials(number)}`).join(', ');
    },
    get gates() {
      return entries('gate.decided').map(({ decision }) => decision);
    },
    get escalations() {
      const questions = entries('question.asked').filter(({ kind }) => kind === 'escalation');
      return labelled(entries('gate.escalated')).map(({ label, decision }, index) => {
        const { text, choices } = questions[index];
        return { label, decision, text, choices: choices.map(({ id }) => id) };
      });
    },
    get reports() {
      return entries('report.given').map(({ markdown }) => markdown);
    },
    briefs: (role) => run.turns.filter((turn) => turn.role === role).map(({ brief }) => brief),
    /** A file of the task's folder, or null. */
    file(name) {
      const path = `.trident/${slug}/${name}`;
      return existsSync(join(run.dir, path)) ? run.read(path) : null;
    },
  };
}

/** The same, played until it ends or needs a person. */
export async function playTrident(verb, script, options) {
  const run = await startTrident(verb, script, options);
  await run.play();
  return run;
}

/** Plays to the first gate, overrides it, and plays on. */
export async function playOverridden(verb, script, override) {
  const run = await startTrident(verb, script);
  await run.command({ name: 'hold-next-gate' });
  await run.play();
  await run.command({ name: 'override', ...override });
  await run.play();
  return run;
}

function reply(turn, script) {
  const { role, job, label } = turn;
  const next = (name) => (typeof script[name] === 'function' ? script[name](turn) : script[name]?.shift());
  if (job === 'position') return `The view of the ${role}.`;
  if (job === 'design') return { ...DESIGN, ...next('generator') };
  if (job === 'implement') {
    turn.write('work.txt', `iteration ${turn.iteration}\n`);
    next('coder');
    return `ACCOUNT of ${label}`;
  }

  const [inDesign, inApply, usual] =
    role === 'discriminator'
      ? ['discriminator', 'codeDiscriminator', ASSESSMENT]
      : ['arbiter', 'codeArbiter', { ...RULING, ...(label.startsWith('r3') && { scores: HIGH }) }];
  // In round 3 the Discriminator only rules on the Arbiters' blockers.
  const onlyRules = role === 'discriminator' && label.startsWith('r3');
  const review = onlyRules
    ? next('rulings')
    : { ...usual, ...next(job === 'review-code' ? inApply : inDesign) };
  // A reviewer closes each open blocker that it does not raise again.
  const stands = (open) => (review?.findings ?? []).some(({ text }) => text === open.text);
  return { rulings: turn.findings.map((open) => ({ id: open.id, stands: stands(open) })), ...review };
}

function readyDesign(slug, request) {
  const versions = [{ number: 1, title: 'First', body: '#### Design\n\nWrite work.txt.' }];
  return generatorFile({ slug, design: { ...newTask(slug, request).design, status: 'ready', versions } });
}
