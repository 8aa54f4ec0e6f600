import * as z from 'zod';

const manifestSchema = z.looseObject({ scripts: z.record(z.string(), z.string().catch('')).catch({}) });
export type Manifest = z.infer<typeof manifestSchema>;

/** A `package.json`. One that cannot be read has nothing in it. */
export function readManifest(text: string): Manifest {
  try {
    return manifestSchema.parse(JSON.parse(text.trim()));
  } catch {
    return { scripts: {} };
  }
}
