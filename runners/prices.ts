import type { TurnFacts } from './contract.ts';
import type { Usage } from './stream/events.ts';

/** Below every threshold at which a provider charges more for one long request. */
const ORDINARY_REQUEST_TOKENS = 100_000;

/** A turn's usage, with its tokens at the model's list price where the agent gave no cost. */
export async function priced(usage: Usage, model: string | null): Promise<TurnFacts['usage']> {
  const { inputTokens, outputTokens, costUsd } = usage;
  return { inputTokens, outputTokens, costUsd: costUsd ?? (model ? await listPrice(usage, model) : null) };
}

export async function hasListPrice(model: string): Promise<boolean> {
  return (await listPrice({ inputTokens: 1, outputTokens: 1, costUsd: null }, model)) !== null;
}

/** `model` may be named as `provider/model`. */
async function listPrice(
  { inputTokens, cachedTokens, outputTokens }: Usage,
  model: string,
): Promise<number | null> {
  if (inputTokens === null || outputTokens === null) return null;
  // The list is large, and most commands have no use for it.
  const { calcPrice } = await import('@pydantic/genai-prices');
  const [, providerId, name = model] = model.match(/^([^/]+)\/(.+)/) ?? [];
  // A turn is many requests. Priced as one, their sum would get the rate of a very long context.
  const requests = Math.max(1, Math.ceil(inputTokens / ORDINARY_REQUEST_TOKENS));
  const share = (tokens: number): number => Math.round(tokens / requests);
  const tokens = {
    input_tokens: share(inputTokens),
    cache_read_tokens: share(Math.min(cachedTokens ?? 0, inputTokens)),
    output_tokens: share(outputTokens),
  };
  try {
    const price = calcPrice(tokens, name, { providerId });
    return price && price.total_price * requests;
  } catch {
    // A turn that has been paid for must not fail over its price.
    return null;
  }
}
