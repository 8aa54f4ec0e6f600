import { fileURLToPath } from 'node:url';

export const PROGRAM = fileURLToPath(new URL('../../dist/enbanc.cjs', import.meta.url));
