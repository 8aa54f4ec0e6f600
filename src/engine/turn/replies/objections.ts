import { isTable, type Problem } from '../../../base/spelling.ts';

const BLOCKER_KEY =
  /^((is|has) )?(block(ers?|ing|s)|must ?fix(es)?|critical|show ?stoppers?|p[01]|required (changes|fixes)|changes (requested|required)|conditions)( (issues?|findings?|problems?|bugs?|items?|concerns?|reasons?|count|merge))?$/;
const FAULTS_KEY =
  /^((\w+ )?(issues|problems|bugs|defects|faults|flaws|findings|violations|vulnerabilities|objections)|errors|failures|issue|finding)$/;
const SETTLED_KEY =
  /^(non|nonblocking|minor|no|optional|style|fixed|resolved|previous|prior|earlier|waived)\b/;
const SEVERITY_KEY = /^(severity|priority|class|level|type|category)$/;
const GRAVE = /^(critical|blocker|blocking|fatal|must ?fix|p[01])$/;
const SERIOUS = /^(high|major|p2)$/;
const SLIGHT = /^(low|minor|nit|info|trivial|suggestion|p3)$/;
const VOTE_KEY =
  /^((final|overall) )?(verdict|vote|status|decision|recommendation|outcome|result|pass(ed)?|approved?|accept(ed)?|ready|ship)$/;
const REFUSAL =
  /^(false|no|not|fail|failed|reject|rejected|block|blocked|iterate|needs|changes|request changes)\b/;
const NOTHING = /^(none|no|nothing|n a|false|0|)( (found|identified|blockers?|issues?|blocking issues?))*$/;
/** Their text speaks of blockers, and raises none. */
const ABOUT_FINDINGS = ['rulings', 'proof'];

interface Field {
  path: PropertyKey[];
  key: string;
  value: unknown;
}

/**
 * The parts of a review that speak against the work, and that its schema dropped: a blocker or a refusal under
 * a key of the model's own. They are harmless where what was kept says as much.
 */
export function droppedObjections(written: unknown, kept: unknown): Problem[] {
  if (!isTable(kept) || holdsBlocker(kept.findings)) return [];
  const isRefused = Object.entries(kept).some(
    ([key, value]) => isRefusal(key, value) || isBlocker(key, value),
  );
  return droppedFields(written, kept, []).flatMap(({ path, key, value }) => {
    const isTop = path.length === 1;
    const objects =
      isBlocker(key, value) ||
      holdsBlocker(value) ||
      (isTop && !isRefused && (listsFaults(key, value) || isRefusal(key, value)));
    const message =
      'speaks against the work, and is no field of the form. Say it in the form’s fields, or remove it';
    return objects ? { path, message } : [];
  });
}

/** Whether a blocking finding is anywhere in a JSON value. */
export function holdsBlocker(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(holdsBlocker);
  if (!isTable(value)) return false;
  return Object.entries(value).some(([key, inner]) => {
    if (ABOUT_FINDINGS.includes(key)) return false;
    if (SEVERITY_KEY.test(words(key)) && value.blocking === false) return false;
    return isBlocker(key, inner) || hasSeverity(key, inner, SERIOUS) || holdsBlocker(inner);
  });
}

function droppedFields(written: unknown, kept: unknown, path: PropertyKey[]): Field[] {
  if (Array.isArray(written) && Array.isArray(kept)) {
    return written.flatMap((item, index) => droppedFields(item, kept[index], [...path, index]));
  }
  if (!isTable(written) || !isTable(kept)) return [];
  return Object.entries(written).flatMap(([key, value]) => {
    if (ABOUT_FINDINGS.includes(key) || SETTLED_KEY.test(words(key))) return [];
    if (!Object.hasOwn(kept, key) || kept[key] === undefined) return { path: [...path, key], key, value };
    return droppedFields(value, kept[key], [...path, key]);
  });
}

function isBlocker(key: string, value: unknown): boolean {
  return (BLOCKER_KEY.test(words(key)) && !isNothing(value)) || hasSeverity(key, value, GRAVE);
}

function listsFaults(key: string, value: unknown): boolean {
  const isSlight = (item: unknown): boolean =>
    isTable(item) &&
    (item.blocking === false ||
      Object.entries(item).some(([name, inner]) => hasSeverity(name, inner, SLIGHT)));
  const isListed = (item: unknown): boolean =>
    typeof item !== 'number' && !isNothing(item) && !isSlight(item);
  return FAULTS_KEY.test(words(key)) && [value].flat().some(isListed);
}

function isRefusal(key: string, value: unknown): boolean {
  const isWord = typeof value === 'string' || typeof value === 'boolean';
  return isWord && VOTE_KEY.test(words(key)) && REFUSAL.test(words(value)) && !/^no \w/.test(words(value));
}

function hasSeverity(key: string, value: unknown, severities: RegExp): boolean {
  return typeof value === 'string' && SEVERITY_KEY.test(words(key)) && severities.test(words(value));
}

function isNothing(value: unknown): boolean {
  if (typeof value === 'object') return Object.values(value ?? {}).every(isNothing);
  // Text in another script has no words here, and still says something.
  return NOTHING.test(words(value)) && !/[^\p{ASCII}\P{L}]/u.test(String(value));
}

/** `mustFix`, `MUST-FIX` and `**must_fix**` are all `must fix`. */
function words(value: unknown): string {
  const spaced = String(value).replaceAll(/([a-z])([A-Z])/g, '$1 $2');
  return (
    spaced
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join(' ') ?? ''
  );
}
