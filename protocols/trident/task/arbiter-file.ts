import { blocks, fieldIn, fitted, outline, type Section, section } from './markdown.ts';
import type { Task } from './task.ts';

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
