export type Rule = { targets: string[]; prerequisites: string[]; recipe: string[] };
export type Makefile = { rules: Rule[]; variables: Map<string, string> };

export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

const ASSIGNMENT = /^(?:export\s+|override\s+)*([\w.]+)\s*[:?+!]*=(.*)/;
const RULE = /^([^\s:#][^:#]*)::?([^;#]*)(?:;(.*))?/;

export function readMakefile(text: string): Makefile {
  const rules: Rule[] = [];
  const variables = new Map<string, string>();
  for (const line of text.replaceAll(/\\\r?\n/g, ' ').split('\n')) {
    const [, variable, value = ''] = ASSIGNMENT.exec(line) ?? [];
    const [, targets, prerequisites = '', inline] = RULE.exec(line) ?? [];
    if (line.startsWith('\t')) {
      rules.at(-1)?.recipe.push(line.trim());
    } else if (variable !== undefined) {
      variables.set(variable, `${variables.get(variable) ?? ''} ${value.trim()}`.trim());
    } else if (targets !== undefined) {
      rules.push({
        targets: words(targets),
        prerequisites: words(prerequisites),
        recipe: inline ? [inline] : [],
      });
    }
  }
  return { rules, variables };
}

/** The commands of a target, with the file's own variables filled in. */
export function commandsOf({ rules, variables }: Makefile, target: string): string[] {
  const lines = rules.filter(({ targets }) => targets.includes(target)).flatMap(({ recipe }) => recipe);
  const fill = (reference: string, name: string): string => variables.get(name) ?? reference;
  return lines.map((line) => line.replaceAll('$(MAKE)', 'make').replaceAll(/\$[({]([\w.]+)[)}]/g, fill));
}

/** Those that are tasks. The rest are files, and their lists grow with ordinary work. */
export function tasksBefore({ rules }: Makefile, target: string): string[] {
  const names = rules
    .filter(({ targets }) => targets.includes(target))
    .flatMap(({ prerequisites }) => prerequisites);
  return names.filter((name) => /^[\w-]+$/.test(name));
}

function words(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}
