import { listProtocols } from '../../../api/catalog.ts';
import { columns } from '../../../reports/columns.ts';
import { jsonLine, plain } from '../../../reports/plain.ts';
import { findRepository } from '../../../workspace/git/repository.ts';

export async function list({ json }: { json?: boolean }): Promise<number> {
  const repository = await findRepository(process.cwd());
  const protocols = listProtocols(repository?.root ?? process.cwd());
  const rows = protocols.map(({ name, summary }) => [name, summary]);
  const listed = protocols.map(({ name, file, summary }) => ({
    name,
    file,
    summary: file === null ? summary : null,
  }));
  console.log(json ? jsonLine({ v: 1, protocols: listed }) : plain(columns(rows).join('\n')));
  return 0;
}
