import { adapterFor } from '../agents/index.ts';
import { TuiReader } from '../interactive/tui-reader.ts';
import { CommandReader } from './command-reader.ts';
import type { Reader, ReaderOptions } from './reader.ts';
import { StreamReader } from './stream-reader.ts';

export function chooseReader(options: ReaderOptions): Reader {
  const { agent, interactive } = options.request;
  const adapter = adapterFor(agent);
  if (!adapter) return new CommandReader(options);
  return interactive && adapter.tui
    ? new TuiReader(adapter, adapter.tui, options)
    : new StreamReader(adapter, options);
}
