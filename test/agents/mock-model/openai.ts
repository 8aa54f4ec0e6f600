import type { Dialect } from './script.ts';

const ERRORS = {
  login: { status: 401, code: 'invalid_api_key', message: 'Invalid API key' },
  'rate-limit': { status: 429, code: 'rate_limit_exceeded', message: 'Rate limit exceeded' },
  quota: { status: 429, code: 'insufficient_quota', message: 'You exceeded your current quota' },
  server: { status: 500, code: 'server_error', message: 'Internal server error' },
  overload: { status: 503, code: 'server_is_overloaded', message: 'The server is overloaded' },
  overflow: {
    status: 400,
    code: 'context_length_exceeded',
    message: 'Your input exceeds the context window of this model',
  },
  'no-model': { status: 404, code: 'model_not_found', message: 'The model `nothing` does not exist' },
};

/** The Responses API, which Codex speaks. */
export const openai: Dialect = {
  shellCall: (cmd) => ({ name: 'exec_command', input: { cmd } }),

  events({ text, tool, inputTokens = 100 }, model, id) {
    const usage = { input_tokens: inputTokens, output_tokens: 20, total_tokens: inputTokens + 20 };
    const output = [];
    if (text) {
      output.push({
        type: 'message',
        id: `msg_${id}`,
        role: 'assistant',
        content: [{ type: 'output_text', text }],
      });
    }
    if (tool) {
      const call = { name: tool.name, arguments: JSON.stringify(tool.input) };
      output.push({ type: 'function_call', id: `fc_${id}`, call_id: `call_${id}`, ...call });
    }
    return [
      { type: 'response.created', response: { id: `resp_${id}`, model } },
      ...output.map((item, index) => ({ type: 'response.output_item.done', output_index: index, item })),
      { type: 'response.completed', response: { id: `resp_${id}`, model, output, usage } },
    ];
  },

  error(kind) {
    const { status, code, message } = ERRORS[kind];
    return { status, body: { error: { type: code, code, message } } };
  },
};
