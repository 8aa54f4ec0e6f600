import * as z from 'zod';

/** What screens turn into a glyph and a colour. */
const markSchema = z.enum(['good', 'bad', 'busy', 'warning', 'idle']);
export type Mark = z.infer<typeof markSchema>;

/** Such as strikes used, against their limit where they have one. */
export const countSchema = z.object({ name: z.string(), value: z.number(), limit: z.number().nullable() });
export type Count = z.infer<typeof countSchema>;

/** Where a protocol without scores stands. It has about 40 columns, and the widest cells are cut first. */
export const boardSchema = z.object({
  /** The figures that matter most come first: a narrow screen shows only these, on one line. */
  counts: z.array(countSchema),
  /** One with no rows is not drawn. */
  tables: z.array(
    z.object({
      title: z.string(),
      /** Headings for the cells after the first, which stands under the title. */
      columns: z.array(z.string()).optional(),
      rows: z.array(z.object({ mark: markSchema, cells: z.array(z.string()) })),
    }),
  ),
});
export type Board = z.infer<typeof boardSchema>;
