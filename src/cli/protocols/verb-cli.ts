import { askLine, confirm } from '../../../ui/terminal/ask.ts';
import { hasTerminal } from '../../../ui/terminal/tty.ts';
import { configFiles, protocolFinder } from '../../api/catalog.ts';
import type { Cli, RunHandle, Screen } from '../../api/verb.ts';
import { UsageError } from '../../base/errors.ts';
import { normalizeName } from '../../base/spelling.ts';
import { readOptions } from '../../config/setup.ts';
import { connectToHost } from '../../host/client.ts';
import { requireRepository } from '../../host/launch/planning.ts';
import { requireOperator } from '../../host/operator.ts';
import { sendCommand } from '../../host/send-command.ts';
import { jsonLine, plain } from '../../reports/plain.ts';
import { findRun, readRun } from '../../runs/catalog.ts';
import { requireFreeCheckout } from '../../runs/checkout-lock.ts';
import { type RunRecords, recordsHome } from '../../runs/records.ts';
import { callersRun } from '../commands/command-gate/caller.ts';
import { send } from '../commands/controls.ts';
import { readTask } from '../commands/run.ts';
import { runToChange } from '../commands/target.ts';
import type { RunFlags } from '../flags.ts';
import { isWatched } from '../launch/present.ts';
import { requestFrom, start } from '../launch/start.ts';

/** What a protocol's verb is handed. `common` are all the flags that were given, Enbanc's own among them. */
export function cliFor<Flags>(
  protocol: string,
  args: string[],
  flags: Flags,
  common: RunFlags & { taskFile?: string },
): Cli<Flags> {
  const cwd = process.cwd();
  return {
    args,
    flags,
    isWatched: isWatched(common),
    root: async () => (await requireRepository(cwd)).root,
    async options() {
      const { root } = await requireRepository(cwd);
      return readOptions(protocolFinder(root).find(protocol), configFiles(root, common.config)).options;
    },
    readTask: (argument) => readTask(argument, common.taskFile).trim(),
    async startRun(task, fromVerb) {
      const other = common.protocol;
      if (other !== undefined && normalizeName(other) !== protocol) {
        throw new UsageError(`This command runs ${protocol}. For ${other}, use \`enbanc run --protocol\`.`);
      }
      return start({ ...requestFrom(common), protocol, task, fromVerb, cwd }, common);
    },
    print: (text) => console.log(plain(text)),
    printJson: (value) => console.log(jsonLine(value)),
    askLine,
    confirm,
    requireOperator,
    requireFreeCheckout: (root) => requireFreeCheckout(recordsHome(), root),
    unstable: {
      runToChange: async (run) => handleOf(runToChange(undefined, { run })),
      callersRun: async (run) => handleOf(callersRun({ run }) ?? findRun(undefined, cwd)),
      screen: openScreen,
    },
  };
}

function handleOf(records: RunRecords): RunHandle {
  return {
    id: records.id,
    read: () => readRun(records),
    async isReachable() {
      const channel = await connectToHost(records);
      channel?.socket.destroy();
      return channel !== null;
    },
    send: async (command) => void (await sendCommand(records, command)),
    control: (command, { json }) => send(command, { run: records.id, json }),
  };
}

async function openScreen(): Promise<Screen> {
  const { glyph, tone } = await import('../../../ui/style/tone.ts');
  const { exactly, wrap } = await import('../../../ui/style/width.ts');
  const { boardLines } = await import('../../../ui/scores/board.ts');
  return {
    isTerminal: hasTerminal(),
    tone,
    glyph,
    cut: (line, cols) => exactly(line, cols).trimEnd(),
    wrap,
    board: (board, cols) => boardLines(board, cols).map((line) => line.trimEnd()),
    showLive: async (page) => (await import('../../../ui/pages/live/live.tsx')).showLive(page),
  };
}
