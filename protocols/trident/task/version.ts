import { prompts, prose } from 'enbanc';
import type { DesignReply } from '../replies/design.ts';
import { blocks, bodyOf, bulletsIn, fieldIn, nested, outline, section } from './markdown.ts';
import type { Design, Version } from './task.ts';

/** The titles of a version's subsections that comment on its design. */
const COMMENTARY = /^(discriminator|arbiter|operator)\b/i;

interface PlannedFile {
  path: string;
  change: string;
}

/** Before the first design there is an empty version 0. */
export function currentVersion({ versions }: Design): Version {
  return versions.at(-1) ?? { number: 0, title: '', body: '' };
}

/** The subsection that opens a version. The functions below read its parts back. */
export function designSection(reply: DesignReply): string {
  const { problem, fix, scope, risk, files = [], diagram } = reply;
  const points = Object.entries({ Problem: problem, Fix: fix, Scope: scope, Risk: risk });
  const parts = {
    'Key Points': prose.bullets(points.flatMap(([name, text]) => (text ? `${name}: ${text}` : []))),
    'Files to Touch': prose.bullets(files.map(({ path, change }) => `\`${path}\` — ${change}`)),
    Diagram: diagram ? prompts.fenced(diagram) : '',
  };
  const extras = Object.entries(parts).map(([title, body]) => body && section(5, title, body));
  return section(4, 'Design', nested(reply.design, 5), ...extras);
}

/** The design alone. No reviewer's words are in it, so it is fit for an Arbiter's brief. */
export function designIn({ body }: Version): string {
  const { lead, sections } = outline(body, 4);
  const own = sections.filter(({ title }) => !COMMENTARY.test(title));
  return blocks(
    lead,
    ...own.map((part) => (part.title === 'Design' ? part.body : section(4, part.title, part.body))),
  );
}

/** The latest design under its title, for the operator. Null before the first. */
export function designDocument(design: Design): string | null {
  const version = currentVersion(design);
  return version.number === 0 ? null : blocks(`# ${design.title} (v${version.number})`, designIn(version));
}

/** What the reviewers and the operator said of a version. */
export function commentaryIn({ body }: Version): string {
  const about = outline(body, 4).sections.filter(({ title }) => COMMENTARY.test(title));
  return blocks(...about.map((part) => section(3, part.title, part.body)));
}

export function keyPoint(version: Version, name: 'Problem' | 'Fix' | 'Scope' | 'Risk'): string {
  return fieldIn(bodyOf(designIn(version), 5, 'Key Points'), name);
}

export function plannedFiles(version: Version): PlannedFile[] {
  return bulletsIn(bodyOf(designIn(version), 5, 'Files to Touch')).flatMap((item) => {
    const [, path, change = ''] = /^`(.+?)`\s*—?\s*(.*)$/.exec(item) ?? [];
    return path ? { path, change } : [];
  });
}

export function diagramIn(version: Version): string {
  return bodyOf(designIn(version), 5, 'Diagram');
}
