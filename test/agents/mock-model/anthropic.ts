import type { Dialect } from './script.ts';

const ERRORS = {
  login: { status: 401, type: 'authentication_error', message: 'Invalid API key' },
  'rate-limit': { status: 429, type: 'rate_limit_error', message: 'Rate limit exceeded' },
  quota: { status: 400, type: 'invalid_request_error', message: 'Your credit balance is too low' },
  server: { status: 500, type: 'api_error', message: 'Internal server error' },
  overload: { status: 529, type: 'overloaded_error', message: 'Overloaded' },
  overflow: {
    status: 400,
    type: 'invalid_request_error',
    message: 'prompt is too long: 1200000 tokens > 1000000 maximum',
  },
  'no-model': { status: 404, type: 'not_found_error', message: 'model: nothing' },
};

/** The Messages API, which Claude Code speaks. */
export const anthropic: Dialect = {
  shellCall: (command) => ({ name: 'Bash', input: { command } }),

  events({ text, tool, inputTokens = 100 }, model, id) {
    const usage = { input_tokens: inputTokens, output_tokens: 1 };
    const blocks = [];
    if (text) blocks.push({ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text } });
    if (tool) {
      blocks.push({
        start: { type: 'tool_use', id: `toolu_${id}`, name: tool.name, input: {} },
        delta: { type: 'input_json_delta', partial_json: JSON.stringify(tool.input) },
      });
    }
    return [
      {
        type: 'message_start',
        message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
      },
      ...blocks.flatMap(({ start, delta }, index) => [
        { type: 'content_block_start', index, content_block: start },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      {
        type: 'message_delta',
        delta: { stop_reason: tool ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: 20 },
      },
      { type: 'message_stop' },
    ];
  },

  error(kind) {
    const { status, ...error } = ERRORS[kind];
    return { status, body: { type: 'error', error } };
  },
};
