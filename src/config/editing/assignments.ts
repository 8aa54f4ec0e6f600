import { UsageError } from '../../base/errors.ts';
import { suggestion } from '../../base/suggestion.ts';
import type { Player, Seat } from '../../engine/vocabulary.ts';
import type { ConfigFile } from '../files.ts';
import type { RoleTable } from '../schema.ts';
import { withEdit } from './edit-config.ts';
import type { Edit } from './toml-edit.ts';

/** Who is to play each role. `default` stands for every role that is not named. */
export type Assignments = Map<string, Player>;

export interface AssignmentScope {
  /** The project's config, which is the only one to be edited. */
  project: ConfigFile;
  protocol: string;
  /** The other protocols must stay as they are. */
  isForProtocolAlone: boolean;
  /** The seats of a run, were the project's config this one. */
  cast(project: ConfigFile): Seat[];
}

/** The edits after which a run casts the roles as assigned. Throws `UsageError` when none would do. */
export function editsFor(assignments: Assignments, scope: AssignmentScope): Edit[] {
  requireKnownRoles([...assignments.keys()], scope.cast(scope.project));
  const miscastAfter = (edits: Edit[]): { seat: Seat; wanted: Player }[] =>
    scope.cast(edits.reduce(withFileEdit, scope.project)).flatMap((seat) => {
      const wanted = assignments.get(seat.role) ?? assignments.get('default') ?? seat;
      return wanted.agent === seat.agent && wanted.model === seat.model ? [] : { seat, wanted };
    });

  const named = [...assignments].flatMap(([role, player]) => roleEdits(role, player, scope));
  // A role with a table of its own, here or in the user's config, would not follow the default.
  const own = miscastAfter(named).flatMap(({ seat, wanted }) => roleEdits(seat.role, wanted, scope));
  const edits = [...named, ...own];

  const [miscast] = miscastAfter(edits);
  if (miscast) throw inheritedModel(miscast.seat);
  return edits;
}

/** Tables are overwritten and never removed: one may be all that makes a name a role. */
function roleEdits(role: string, { agent, model }: Player, scope: AssignmentScope): Edit[] {
  return tablesToWrite(role, scope).flatMap((table) => [
    { path: [...table, 'agent'], value: agent },
    { path: [...table, 'model'], value: model },
  ]);
}

function tablesToWrite(role: string, { project, protocol, isForProtocolAlone }: AssignmentScope): string[][] {
  const general = ['roles', role];
  const specific = [protocol, ...general];
  if (isForProtocolAlone) return [specific];
  if (!namesPlayer(project.protocols[protocol]?.roles?.[role])) return [general];
  return namesPlayer(project.settings.roles?.[role]) ? [general, specific] : [specific];
}

function namesPlayer(table: RoleTable | undefined): boolean {
  return Boolean(table?.agent ?? table?.model);
}

/** A config as it would be after an edit. */
export function withFileEdit(file: ConfigFile, edit: Edit): ConfigFile {
  return { ...file, settings: withEdit(file.settings, edit), protocols: withEdit(file.protocols, edit) };
}

function requireKnownRoles(names: string[], seats: Seat[]): void {
  const known = [...seats.map(({ role }) => role), 'default'];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new UsageError(`There is no role "${unknown}" here. ${suggestion(unknown, known)}`);
  }
}

/** The config has no way to say "no model" over a weaker table that names one. */
function inheritedModel({ role, agent, model }: Seat): UsageError {
  return new UsageError(
    `Nothing was changed: ${role} would still get the model "${model}", which a more general table or your ` +
      `user config gives ${agent}. Name a model, as in ${role}=${agent}:MODEL, or remove "${model}" there.`,
  );
}
