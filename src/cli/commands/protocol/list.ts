import { listProtocols, unusedProtocols } from '../../../api/catalog.ts';
import { columns } from '../../../reports/columns.ts';
import { jsonLine, plain } from '../../../reports/plain.ts';
import { findRepository } from '../../../workspace/git/repository.ts';

export async function list({ json }: { json?: boolean }): Promise<number> {
  const root = (await findRepository(process.cwd()))?.root ?? process.cwd();
  const protocols = listProtocols(root);
  const warnings = unusedProtocols(root).map(({ warning }) => warning);
  const rows = protocols.map(({ name, summary }) => [name, summary]);
  const listed = protocols.map(({ name, file, summary }) => ({
    name,
    file,
    summary: file === null ? summary : null,
  }));
  console.log(
    json
      ? jsonLine({ v: 1, protocols: listed, warnings })
      : plain([...columns(rows), ...warnings].join('\n')),
  );
  return 0;
}
