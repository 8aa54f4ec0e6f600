import { join } from 'node:path';

/** Where the build puts `client/main.ts`. Tests that run from source replace this module. */
export const ACP_CLIENT = join(import.meta.dirname, 'acp-client.mjs');
