import type { Dialect } from './script.ts';

export const DAILY_QUOTA = {
  '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
  violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }],
};

const ERRORS = {
  login: { code: 401, status: 'UNAUTHENTICATED', message: 'Invalid API key' },
  'rate-limit': { code: 429, status: 'RESOURCE_EXHAUSTED', message: 'Resource has been exhausted' },
  quota: {
    code: 429,
    status: 'RESOURCE_EXHAUSTED',
    message: 'You exceeded your current quota',
    details: [DAILY_QUOTA],
  },
  server: { code: 500, status: 'INTERNAL', message: 'Internal server error' },
  overload: { code: 503, status: 'UNAVAILABLE', message: 'The model is overloaded' },
  overflow: {
    code: 400,
    status: 'INVALID_ARGUMENT',
    message: 'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)',
  },
  'no-model': {
    code: 404,
    status: 'NOT_FOUND',
    message: 'models/nothing is not found for API version v1beta',
  },
};

/** The Gemini API. */
export const google: Dialect = {
  shellCall: (command) => ({ name: 'run_shell_command', input: { command } }),

  events({ text, tool }, model) {
    const parts = [];
    if (text) parts.push({ text });
    if (tool) parts.push({ functionCall: { name: tool.name, args: tool.input } });
    return [
      {
        candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
        modelVersion: model,
        usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 },
      },
    ];
  },

  error: (kind) => ({ status: ERRORS[kind].code, body: { error: ERRORS[kind] } }),
};
