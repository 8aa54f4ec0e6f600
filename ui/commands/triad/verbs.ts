import type { Command } from 'commander';
import { addGateVerbs } from './gate-verbs.ts';

export function addTriad(program: Command): void {
  addGateVerbs(program.command('triad').description('Triad’s own tools, and the command gate'));
}
