import { blocks, bodyOf, fieldIn, fitted, outline, type Section, section } from './markdown.ts';
import type { Task } from './task.ts';

const REVIEWS = 'Reviews';

/** Every review stays. When the file grows too long, the oldest shrink to their heading and outcome. */
export function arbiterFile({ slug, arbiterLog }: Task): string {
  const render = (inFull: number): string =>
    blocks(
      section(1, `Arbiter Review Log — ${slug}`),
      section(2, REVIEWS, arbiterLog.slice(0, -inFull).map(condensed).join('\n')),
      ...arbiterLog.slice(-inFull).map(({ title, body }) => section(3, title, body)),
    );
  return fitted(arbiterLog.length, render);
}

export function parseArbiterFile(text: string): Section[] {
  return outline(bodyOf(text, 2, REVIEWS), 3).sections;
}

function condensed({ title, body }: Section): string {
  return section(
    3,
    body ? `${title} (${fieldIn(body, 'Phase')}: ${fieldIn(body, 'Recommendation')})` : title,
  );
}
