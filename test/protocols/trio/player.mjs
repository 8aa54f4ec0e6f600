// Plays every Trio role as a user's own script would: from the environment, without reading its brief.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const USUAL = {
  scout: () => {},
  plan: (tools) => tools.plan('work'),
  build(tools) {
    tools.build(tools.slice ?? 'work');
    tools.log('builder', `built ${tools.slice}`);
  },
  review(tools) {
    tools.put('REPORT.md', `# Report — iteration ${tools.number}\n`);
    tools.log('lead', 'reviewed');
  },
  repair(tools) {
    tools.build('work');
    tools.log('repair', 'repaired');
  },
  evaluate: (tools) => tools.rule('SHIP'),
  retire(tools) {
    tools.add('VERDICT.md', `commit: ${tools.git('rev-parse', 'HEAD')}`);
    tools.commit(`loop: iteration ${tools.number} — SHIP`, tools.mailbox);
  },
  'lead-pass'(tools) {
    tools.put('QUEUE.md', tools.get('QUEUE.md').replaceAll('status: open', 'status: done'));
    tools.deliver(tools.slice);
    tools.log('lead', `delivered ${tools.slice}`);
  },
  'slice-eval': (tools) => `## slice ${tools.slice} @${tools.sha} — SHIP\n- it is there: PASS`,
  'integration-eval': (tools) => tools.rule('SHIP'),
};

/**
 * Plays a turn of the test kit, or one in an agent's own process. `parts` go by job, or by `TRIO_KIND` in an open loop.
 * A part that returns nothing has only added to the usual behaviour, which `usual` does on demand.
 */
export async function play(turn, parts) {
  const { env = process.env, cwd = process.cwd(), role } = turn;
  const tools = toolsFor({ env, cwd, role });
  const job = env.TRIO_KIND ?? turn.job ?? env.ENBANC_JOB;
  const usual = () => USUAL[job](tools) ?? 'Done.';
  return (await parts[job]?.({ ...turn, ...tools, usual })) ?? usual();
}

function toolsFor({ env, cwd, role }) {
  const pathOf = (name) => join(env.TRIO_MAILBOX, name);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd,
      encoding: 'utf8',
    }).trim();

  const tools = {
    git,
    mailbox: env.TRIO_MAILBOX,
    number: Number(env.TRIO_ITERATION),
    slice: env.TRIO_SLICE,
    sha: env.TRIO_SHA,
    get: (name) => (existsSync(pathOf(name)) ? readFileSync(pathOf(name), 'utf8') : ''),
    put: (name, text) => writeFileSync(pathOf(name), text),
    add: (name, text) => appendFileSync(pathOf(name), `${text}\n`),
    log: (author, text) => tools.add('LOG.md', `- iter ${tools.number} | ${author} | ${text}`),
    commit(subject, ...paths) {
      git('add', '--', ...paths);
      git('commit', '--quiet', '--allow-empty', '--message', subject);
    },
    /** Each slice writes the file of its own name. */
    plan(...ids) {
      const entries = ids.map(
        (id) => `  - id: ${id}\n    writes: [${id}.txt]\n    status: planned\n    iteration: 1\n`,
      );
      tools.put('PLAN.md', `# Plan\n\n\`\`\`yaml\nslices:\n${entries.join('')}\`\`\`\n`);
      tools.put('BUILDER_TASK.md', 'DELEGATE: YES\nWrite the files.\n');
    },
    build(id) {
      appendFileSync(join(cwd, `${id}.txt`), `${role} in iteration ${tools.number}\n`);
      tools.commit(`slice(${id}): write it`, `${id}.txt`);
    },
    rule(first, body = '## Criteria results\n- the file exists: PASS — ls shows it\n') {
      tools.put(
        'VERDICT.md',
        `VERDICT: ${first}\nattempt: ${env.TRIO_ATTEMPT}\nevaluated: ${env.TRIO_SHA}\n\n${body}`,
      );
      tools.log('evaluator', `VERDICT: ${first} — judged`);
      return first;
    },
    /** Builds a slice, and adds it to an open loop's queue. */
    deliver(id) {
      tools.build(id);
      const [sha, at] = git('log', '-1', '--format=%H %cI').split(' ');
      const entry = `  - slice: ${id}\n    sha: ${sha}\n    at: ${at}\n`;
      tools.put(
        'QUEUE.md',
        tools.get('QUEUE.md').replace(/retired:\n[^`]*/, (block) => block + entry),
      );
    },
  };

  return tools;
}
