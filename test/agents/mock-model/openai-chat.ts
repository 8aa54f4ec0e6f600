import { openai } from './openai.ts';
import type { Dialect } from './script.ts';

/** The Chat Completions API, which OpenCode and Kimi Code speak to a provider that is compatible with OpenAI. */
export const openaiChat: Dialect = {
  shellCall: (command, offered) => ({
    name: offered.includes('Bash') ? 'Bash' : 'bash',
    input: { command, description: 'A command' },
  }),

  events({ text, tool, inputTokens = 100 }, model, id) {
    const chunk = { id: `chatcmpl_${id}`, object: 'chat.completion.chunk', created: 1, model };
    const call = tool && { name: tool.name, arguments: JSON.stringify(tool.input) };
    const tool_calls = call && [{ index: 0, id: `call_${id}`, type: 'function', function: call }];
    return [
      { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', content: text, tool_calls } }] },
      {
        ...chunk,
        choices: [{ index: 0, delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' }],
        usage: { prompt_tokens: inputTokens, completion_tokens: 20, total_tokens: inputTokens + 20 },
      },
    ];
  },

  error: openai.error,
};
