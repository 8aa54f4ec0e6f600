const FAMILIES: Record<string, RegExp> = {
  Claude: /claude|\b(sonnet|opus|haiku|fable)/,
  GPT: /\bgpt|codex|^o\d\b/,
  Gemini: /gemini/,
  Kimi: /kimi|moonshot/,
  DeepSeek: /deepseek/,
  GLM: /\bglm/,
  Grok: /\bgrok/,
  Llama: /\bllama/,
  Mistral: /(mi|code|dev)stral/,
  Qwen: /qwen/,
};

const VENDORS = new Map([
  ['amazon-bedrock', 'Amazon'],
  ['anthropic', 'Anthropic'],
  ['azure', 'Microsoft'],
  ['deepseek', 'DeepSeek'],
  ['github-copilot', 'GitHub'],
  ['google', 'Google'],
  ['google-vertex', 'Google'],
  ['moonshotai', 'Moonshot AI'],
  ['openai', 'OpenAI'],
  ['openrouter', 'OpenRouter'],
  ['xai', 'xAI'],
]);

/** These leave the choice to the agent, so no model is the wrong one. */
const OPEN_CHOICE = /^(auto(-.*)?|default|best|opusplan)$/;
/** What marks a release of a model, and not another model. */
const RELEASE =
  /([-@](\d{8}|\d{4}-\d\d-\d\d|\d\d-\d\d|00\d|v\d+(:\d+)?|latest|preview|customtools)|\[\w+\])+$/;

/** Whether the model that answered is the one that was asked for, by whatever name. */
export function isSameModel(asked: string, served: string): boolean {
  const askedName = bareName(asked);
  if (OPEN_CHOICE.test(askedName)) return true;
  const askedWords = wordsOf(askedName);
  const servedWords = wordsOf(bareName(served));
  const isAlias = !/\d/.test(askedName);
  if (!isAlias) return askedWords.join() === servedWords.join();
  // An alias names a line of models, and leaves out its family and version.
  return lineOf(askedWords) === lineOf(servedWords);
}

/** Null when the name does not tell. */
export function familyOf(model: string): string | null {
  const name = bareName(model);
  return Object.entries(FAMILIES).find(([, pattern]) => pattern.test(name))?.[0] ?? null;
}

/** Who serves a model that is named as `provider/model`. */
export function providerOf(model: string): string | null {
  const provider = model.match(/^([^/]+)\//)?.[1];
  return provider ? (VENDORS.get(provider) ?? provider) : null;
}

function bareName(model: string): string {
  return model
    .toLowerCase()
    .replace(/^.*(\/|anthropic\.)/, '')
    .replace(RELEASE, '');
}

function wordsOf(name: string): string[] {
  return name.split(/[-_. ]+/).filter((word) => word !== 'claude' && word !== 'gemini');
}

function lineOf(words: string[]): string {
  return words.filter((word) => !/^\d+$/.test(word)).join();
}
