import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { configFiles } from '../../api/catalog.ts';
import { UsageError } from '../../base/errors.ts';
import { type Findings, starterConfig, writeStarter } from '../../config/editing/starter.ts';
import type { Plan } from '../../engine/plan.ts';
import { proposeChecks } from '../../evidence/test-command.ts';
import { NO_AGENT, previewReadyPlan, projectConfigPath } from '../../host/launch/preview.ts';

export interface FirstConfig extends Findings {
  path: string;
  /** Where the config that it replaced is kept. */
  backup: string | null;
}

/** Writes a config for the project from what it holds and what the machine has. */
export async function writeFirstConfig(
  repository: Plan['repository'],
  mayReplace: boolean,
): Promise<FirstConfig> {
  const { root } = repository;
  const path = projectConfigPath(root);
  if (existsSync(path) && !mayReplace) {
    throw new UsageError(
      `${path} already exists. Change it with \`enbanc models\` or an editor, or start afresh with ` +
        '`enbanc init --force`, which keeps the old one beside it.',
    );
  }
  // The user's own config has its say. The one being replaced has none, and may well be broken.
  const { plan } = await previewReadyPlan(repository, configFiles(root, devNull));
  const findings: Findings = {
    protocol: plan.protocol,
    checks: proposeChecks(root),
    seats: plan.seats.filter(({ agent }) => agent !== NO_AGENT).map(({ role, agent }) => ({ role, agent })),
  };
  return { path, backup: writeStarter(path, starterConfig(findings)), ...findings };
}
