import { fileURLToPath } from 'node:url';

export const PROGRAM = fileURLToPath(new URL('../../dist/enbanc.js', import.meta.url));
