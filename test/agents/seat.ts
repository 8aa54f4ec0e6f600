import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newSocketPath } from '../../src/host/server.ts';
import { begin, scratchFolder } from '../runners/rig.ts';
import { rigAgents } from './rig.ts';

/** A repository with one file, and an agent whose model follows `script`. */
export async function seat(name, script) {
  const { env, model, trust } = await rigAgents(script);
  const cwd = scratchFolder();
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], { cwd });
  writeFileSync(join(cwd, 'a.txt'), 'old\n');
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--message=Start');
  return {
    cwd,
    env,
    model,
    trust,
    start: (request = {}) => begin({ agent: { name }, cwd, env, gate: gateThat(() => null), ...request }),
    file: () => readFileSync(join(cwd, 'a.txt'), 'utf8'),
  };
}

/** A gate that refuses each command with what `decide` returns for it. */
export function gateThat(decide) {
  return { socket: newSocketPath(), refusal: async (command, signal) => decide(command, signal) };
}

export const EDIT = [{ text: 'Editing.', shell: 'echo new > a.txt && cat a.txt' }, { text: 'Done.' }];

/** How many times the model was sent `text`, whole, in a request. */
export function timesSent(request, text) {
  return request.body.split(JSON.stringify(text).slice(1, -1)).length - 1;
}
