import { constants, copyFileSync, existsSync } from 'node:fs';
import type { Seat } from '../../engine/vocabulary.ts';
import { replaceFile } from './replace-file.ts';
import { tomlKey, tomlString } from './toml-edit.ts';

export interface Findings {
  protocol: string;
  /** The project's test commands. */
  checks: string[];
  /** Empty when no agent is installed. */
  seats: Pick<Seat, 'role' | 'agent'>[];
}

const HEADING = '# How Enbanc runs in this project. Every key is optional, and flags beat them.';

const ROLES = `# Who plays each role. \`enbanc models\` changes the agents and sets their models.
# Models go easy on their own work, so judges are best from another vendor.`;

const NO_AGENT = `# No agent was found. \`enbanc doctor\` says how to install one, and any program can play a role:
# [agents.mine]
# command = ["node", "agent.mjs"]
# [roles.default]
# agent = "mine"`;

const LIMITS = `[limits]
# turn = "30m"
# total = "8h"
# budget_usd = 20`;

/** A short commented config. */
export function starterConfig({ protocol, checks, seats }: Findings): string {
  const sections = [
    `${HEADING}\nprotocol = ${tomlString(protocol)}`,
    checksSection(checks),
    roles(seats),
    LIMITS,
  ];
  return `${sections.join('\n\n')}\n`;
}

/** Returns where the file that stood there is kept, if there was one. */
export function writeStarter(path: string, text: string): string | null {
  const backup = existsSync(path) ? freeBackupPath(path) : null;
  replaceFile(path, text, () => {
    if (backup) copyFileSync(path, backup, constants.COPYFILE_EXCL);
  });
  return backup;
}

function checksSection(checks: string[]): string {
  const purpose = '# Shell lines that must pass before any work is accepted.';
  if (checks.length === 0) return `${purpose} No test command was found.\n# checks = ["make test"]`;
  return `${purpose}\nchecks = [${checks.map(tomlString).join(', ')}]`;
}

function roles(seats: Findings['seats']): string {
  if (seats.length === 0) return NO_AGENT;
  const tables = seats.map(
    ({ role, agent }) => `[${tomlKey(['roles', role])}]\nagent = ${tomlString(agent)}`,
  );
  return `${ROLES}\n${tables.join('\n\n')}`;
}

function freeBackupPath(path: string): string {
  let backup = `${path}.bak`;
  for (let number = 2; existsSync(backup); number++) backup = `${path}.bak${number}`;
  return backup;
}
