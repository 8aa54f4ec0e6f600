import { prose } from 'enbanc';
import type { Learned } from '../replies/reviews.ts';
import { blocks, bodyOf, bulletsIn, fieldIn, fitted, outline, type Section, section } from './markdown.ts';
import type { Knowledge, Task } from './task.ts';

const FACTS = 'Verified Facts';
const PATTERNS = 'Codebase Patterns Learned';
const ASSESSMENTS = 'My Previous Assessments';
const BLIND_SPOTS = 'Known Blind Spots';
const OWN_TITLES = [FACTS, PATTERNS, ASSESSMENTS, BLIND_SPOTS];

/** A new Discriminator is given the whole file, so these caps also keep its brief short. */
const MOST_ITEMS = 12;
const MOST_ASSESSMENTS = 2;

export function discriminatorFile({ slug, knowledge }: Task): string {
  return section(
    1,
    `Discriminator Knowledge Base — ${slug}`,
    section(2, FACTS, prose.bullets(knowledge.facts)),
    section(2, PATTERNS, prose.bullets(knowledge.patterns)),
    section(2, ASSESSMENTS, ...knowledge.assessments.map(({ title, body }) => section(3, title, body))),
    section(2, BLIND_SPOTS, prose.bullets(knowledge.blindSpots)),
    ...knowledge.otherSections.map(({ title, body }) => section(2, title, body)),
  );
}

export function parseDiscriminatorFile(text: string): Knowledge {
  return {
    facts: bulletsIn(bodyOf(text, 2, FACTS)),
    patterns: bulletsIn(bodyOf(text, 2, PATTERNS)),
    assessments: outline(bodyOf(text, 2, ASSESSMENTS), 3).sections,
    blindSpots: bulletsIn(bodyOf(text, 2, BLIND_SPOTS)),
    otherSections: outline(text, 2).sections.filter(
      ({ title }) => !OWN_TITLES.some((own) => title.toLowerCase().startsWith(own.toLowerCase())),
    ),
  };
}

/** Adds what the Discriminator learned in one review. When a list is full, its oldest items go. */
export function learn(
  known: Knowledge,
  { facts = [], patterns = [], blind_spots }: Learned,
  tag: string,
  assessment: Knowledge['assessments'][number],
): Knowledge {
  return {
    ...known,
    facts: merged(known.facts, facts, tag),
    patterns: merged(known.patterns, patterns, tag),
    assessments: [...known.assessments, assessment].slice(-MOST_ASSESSMENTS),
    // Each review lists all the blind spots that remain, so its list replaces the old one.
    blindSpots: (blind_spots ?? known.blindSpots).slice(-MOST_ITEMS),
  };
}

export function untagged(item: string): string {
  return item.replace(/^\[[vr][\d.]+\] /, '');
}

/** Every review stays. When the file grows too long, the oldest shrink to their heading and outcome. */
export function arbiterFile({ slug, arbiterLog }: Task): string {
  const render = (inFull: number): string =>
    blocks(
      section(1, `Arbiter Review Log — ${slug}`),
      section(2, 'Reviews', arbiterLog.slice(0, -inFull).map(condensed).join('\n')),
      ...arbiterLog.slice(-inFull).map(({ title, body }) => section(3, title, body)),
    );
  const firstInFull = arbiterLog.findIndex(({ body }) => body !== '');
  return fitted(arbiterLog.length - firstInFull, render);
}

/** Whatever stands outside a review's heading is kept as one more review. */
export function parseArbiterFile(text: string): Section[] {
  const { lead, sections } = outline(text, 3);
  const loose = lead.replaceAll(/^(# .*|## Reviews)$/gm, '').trim();
  return loose ? [{ title: 'Earlier notes', body: loose }, ...sections] : sections;
}

function condensed({ title, body }: Section): string {
  return section(
    3,
    body ? `${title} (${fieldIn(body, 'Phase')}: ${fieldIn(body, 'Recommendation')})` : title,
  );
}

function merged(known: string[], learned: string[], tag: string): string[] {
  const news = new Set(learned.map((item) => untagged(prose.oneLine(item))));
  for (const item of ['', ...known]) news.delete(untagged(item));
  return [...known, ...[...news].map((item) => `[${tag}] ${item}`)].slice(-MOST_ITEMS);
}
