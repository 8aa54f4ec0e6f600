import { existsSync } from 'node:fs';
import { procTable } from './proc-table.ts';
import { psTable } from './ps-table.ts';

export const { readProcess, listProcesses, withVariable } = existsSync('/proc/self/stat')
  ? procTable
  : psTable;
