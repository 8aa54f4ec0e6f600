import { type CastRole, castRoles } from '../../host/launch/lineup.ts';
import { NO_AGENT } from '../../host/launch/preview.ts';
import { examineAgents } from './agents.ts';
import { examineGit, examineNode, examineRecords } from './machine.ts';
import type { Observation } from './observation.ts';
import { examineProject } from './project.ts';
import { examineSandbox } from './sandbox.ts';
import { examineTerminal } from './terminal.ts';

export interface Diagnosis {
  /** What keeps a run from starting. The machine comes first, since its faults can cause the config's. */
  fault: 'machine' | 'config' | null;
  /** The repository's root, or null outside one. */
  root: string | null;
  roles: CastRole[];
  sections: Record<'machine' | 'agents' | 'project', Observation[]>;
}

/** Finds out whether a run could start in a folder. It writes nothing and calls no model. */
export async function diagnose(cwd: string): Promise<Diagnosis> {
  const [git, terminal] = await Promise.all([examineGit(cwd), examineTerminal()]);
  const { root, plan, observations } = await examineProject(cwd, git.status === 'ok');
  const sections = {
    machine: [examineNode(), git, terminal, examineRecords(), examineSandbox()],
    agents: await examineAgents(cwd, root ?? cwd, plan),
    project: observations,
  };
  const faults = Object.values(sections).flatMap((section) => section.map(({ fault }) => fault));
  return {
    fault: (['machine', 'config'] as const).find((fault) => faults.includes(fault)) ?? null,
    root,
    roles: plan ? castRoles(plan).filter(({ agent }) => agent !== NO_AGENT) : [],
    sections,
  };
}
