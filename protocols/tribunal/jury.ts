import { prose, UsageError, z } from 'enbanc';

export const JUDGE_TYPES = ['standard', 'adversarial', 'security'] as const;
export type JudgeType = (typeof JUDGE_TYPES)[number];

export interface Judge {
  role: string;
  judgeType: JudgeType;
}

export const roleOptionsSchema = z.object({
  judge_type: z.string().trim().toLowerCase().min(1, 'is empty. Fill it in, or remove it.').optional(),
});

/** Each role that the config has a table for. */
type RoleTables = Record<string, z.infer<typeof roleOptionsSchema>>;

/** A role's name becomes the name of its folder. */
const ROLE_NAME = /^[a-z0-9][a-z0-9_-]{0,39}$/;
const RESERVED_NAMES = ['actor', 'default', 'enbanc', 'operator'];

/** Seats one judge per name, in the order given. Names come in lower case. `where` names the list, for messages. */
export function empanel(
  judgeTypes: string[],
  roles: RoleTables,
  where: string,
): { jury: Judge[]; names: string[]; warnings: string[] } {
  const listed = judgeTypes.filter((name) => name !== '');
  const names = listed.filter((name) => name !== 'meta');
  requireUsableNames(names, where);

  const warnings = new Set<string>();
  if (names.length < listed.length) {
    warnings.add(`${where}: "meta" is left out; it reviews the jury and has no seat on it.`);
  }

  const tables = new Map(Object.entries(roles));
  const jury: Judge[] = [];
  for (const name of names) {
    const role = freeRole(name, jury, names);
    const declared = tables.get(role)?.judge_type ?? tables.get(name)?.judge_type;
    const wanted = declared ?? name;
    const judgeType = JUDGE_TYPES.find((type) => type === wanted);
    // A new name with a table of its own is meant as one more standard judge; any other may be a slip.
    if (!judgeType && (declared !== undefined || !tables.has(name))) {
      const hint = prose.suggestion(wanted, JUDGE_TYPES);
      warnings.add(`${where}: "${wanted}" is no judge type, so ${name} sits as a standard judge. ${hint}`);
    }
    jury.push({ role, judgeType: judgeType ?? 'standard' });
  }
  return { jury, names, warnings: [...warnings] };
}

function requireUsableNames(names: string[], where: string): void {
  if (names.length === 0) {
    throw new UsageError(`${where}: the jury is empty. Name a judge, such as "standard".`);
  }
  const problems = names.flatMap((name) => {
    if (RESERVED_NAMES.includes(name)) {
      return `${where}: "${name}" cannot be a judge. Choose another name.`;
    }
    if (ROLE_NAME.test(name)) return [];
    return `${where}: ${JSON.stringify(name)} cannot name a role. Use up to 40 letters, digits, "-" and "_".`;
  });
  if (problems.length > 0) throw new UsageError(problems.join('\n'));
}

/** A second `standard` is `standard-2`. */
function freeRole(name: string, seated: Judge[], listed: string[]): string {
  const taken = seated.map(({ role }) => role);
  if (!taken.includes(name)) return name;
  taken.push(...listed);
  let number = 2;
  while (taken.includes(`${name}-${number}`)) number += 1;
  return `${name}-${number}`;
}
