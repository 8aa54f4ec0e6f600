import {
  type ClientContext,
  methods,
  type NewSessionRequest,
  PROTOCOL_VERSION,
  RequestError,
} from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { type ClientJob, LOST_SESSION } from '../messages.ts';

const { initialize, session } = methods.agent;

/** Newer agents offer the model as one of their options, and older ones under `models`. */
const choicesSchema = z
  .object({
    configOptions: z
      .array(z.object({ id: z.string(), category: z.string().nullish(), currentValue: z.unknown() }))
      .catch([]),
    models: z.object({ currentModelId: z.string() }).nullable().catch(null),
  })
  .catch({ configOptions: [], models: null });

/** Opens or resumes the turn's session, on the role's model. */
export async function openSession(
  agent: ClientContext,
  job: ClientJob,
): Promise<{ id: string; model: string | null }> {
  // The agent uses its own tools for files and commands, as it does in its terminal.
  const { agentCapabilities: can } = await agent.request(initialize, {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: {},
  });
  const place: NewSessionRequest = { cwd: process.cwd(), mcpServers: [] };
  if (job.resume === null) {
    const opened = await agent.request(session.new, place);
    return { id: opened.sessionId, model: await chooseModel(agent, opened.sessionId, opened, job.model) };
  }

  const method = can?.sessionCapabilities?.resume ? session.resume : session.load;
  const resumed = await agent.request(method, { ...place, sessionId: job.resume }).catch((error: Error) => {
    // Whatever the cause, a fresh session is the next thing to try, and will meet it again if it lasts.
    throw new Error(`${LOST_SESSION}: ${error.message}`);
  });
  return { id: job.resume, model: await chooseModel(agent, job.resume, resumed, job.model) };
}

/** Returns the model that the session will ask, where that is known. */
async function chooseModel(
  agent: ClientContext,
  sessionId: string,
  offer: unknown,
  wanted: string | null,
): Promise<string | null> {
  const { configOptions, models } = choicesSchema.parse(offer);
  const option = configOptions.find(({ category, id }) => (category ?? id) === 'model');
  const current = option?.currentValue ?? models?.currentModelId;
  if (wanted === null || wanted === current) return typeof current === 'string' ? current : null;
  try {
    if (option)
      await agent.request(session.setConfigOption, { sessionId, configId: option.id, value: wanted });
    else await agent.request('session/set_model', { sessionId, modelId: wanted });
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    throw new Error(`unsupported model ${wanted}: ${error.message}`);
  }
  return wanted;
}
