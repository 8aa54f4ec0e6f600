import type { Command } from 'commander';

export function addGateVerbs(_triad: Command): void {}
