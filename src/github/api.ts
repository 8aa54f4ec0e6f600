import { z } from 'zod';
import { UsageError } from '../base/errors.ts';
import { type Ending, printable, runUnattended } from './run-unattended.ts';

/** A request that failed. `status` is null when no reply came, so GitHub may have acted on it. */
export class ApiError extends UsageError {
  readonly status: number | null;

  constructor(message: string, status: number | null) {
    super(message);
    this.status = status;
  }
}

const TIMEOUT_MS = 60_000;
const PAGE_SIZE = 100;

/** These would colour the reply, page it, or log the request. */
const RESHAPING = ['GH_FORCE_TTY', 'CLICOLOR_FORCE', 'GH_DEBUG', 'DEBUG'];

const refusalSchema = z.object({
  message: z.string(),
  errors: z.array(z.union([z.string(), z.record(z.string(), z.unknown())])).default([]),
});

/** One host's API, through `gh` and its login. */
export class Api {
  readonly host: string;

  private constructor(host: string) {
    this.host = host;
  }

  /** Without a login `gh` may ask anonymously, and a private repository would then seem not to exist. */
  static async connect(host: string): Promise<Api> {
    if (!(await runGh(['auth', 'token', '--hostname', host])).ok) {
      throw new UsageError(
        `gh is not logged in to ${host}. If that is a GitHub host, run \`gh auth login --hostname ${host}\`, or set GH_TOKEN (GH_ENTERPRISE_TOKEN for an Enterprise Server).`,
      );
    }
    return new Api(host);
  }

  get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    return this.send('GET', path, undefined, schema);
  }

  /** Every page of a list. `gh api --paginate` joins pages in a way that differs between its versions. */
  async list<T>(path: string, item: z.ZodType<T>, query: Record<string, string> = {}): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; ; page++) {
      const search = new URLSearchParams({ ...query, per_page: `${PAGE_SIZE}`, page: `${page}` });
      const more = await this.get(`${path}?${search}`, z.array(item));
      items.push(...more);
      if (more.length < PAGE_SIZE) return items;
    }
  }

  async send<T>(method: string, path: string, fields: object | undefined, schema: z.ZodType<T>): Promise<T> {
    const args = ['api', '--hostname', this.host, '--include', '--method', method, path];
    const { ok, output, complaint } = await (fields
      ? runGh([...args, '--input', '-'], JSON.stringify(fields))
      : runGh(args));
    const request = `${method} ${path.split('?')[0]}`;
    const [, code, text = ''] = /^HTTP\S+ (\d+).*?\r?\n\r?\n(.*)$/s.exec(output) ?? [];
    if (code === undefined) {
      throw new ApiError(
        `${this.host} did not answer ${request}:\n${complaint}\nCheck the network, then try again.`,
        null,
      );
    }
    const [status, json] = [Number(code), parseJson(text)];
    if (!ok) {
      const reason = reasonIn(json) ?? complaint;
      throw new ApiError(
        `${this.host} refused ${request} with HTTP ${status}: ${reason}\n${this.#advice(status, reason, path)}`,
        status,
      );
    }
    const reply = schema.safeParse(json);
    if (reply.success) return reply.data;
    throw new ApiError(
      `${this.host} answered ${request}, but not as GitHub does. Check that it is a GitHub host, or name the repository in GH_REPO.`,
      status,
    );
  }

  #advice(status: number, reason: string, path: string): string {
    if (status === 401) return `Run \`gh auth login --hostname ${this.host}\`, or set a valid token.`;
    if (status >= 500 || /rate limit/i.test(reason)) return 'Wait a little, then try again.';
    if (status === 403 || status === 404) {
      const permission = /^repos\/[^/]+\/[^/]+\/issues\b/.test(path)
        ? 'issues: read'
        : 'pull-requests: write';
      return `Check with \`gh auth status\` that the login may do this. A workflow needs \`${permission}\`.`;
    }
    return 'Mend what GitHub names, then try again.';
  }
}

export function hasStatus(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.status === status;
}

async function runGh(args: string[], input?: string): Promise<Ending> {
  const inherited = Object.entries(process.env).filter(([name]) => !RESHAPING.includes(name));
  const env = { ...Object.fromEntries(inherited), GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1' };
  const ending = await runUnattended('gh', args, { env, input, timeoutMs: TIMEOUT_MS });
  if (!ending.isMissing) return ending;
  throw new UsageError(
    'gh, the GitHub CLI, was not found on the PATH. Install it from https://cli.github.com, then run `gh auth login`.',
  );
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function reasonIn(json: unknown): string | null {
  const { data } = refusalSchema.safeParse(json);
  if (!data) return null;
  const details = data.errors.map((error) =>
    typeof error === 'string' ? error : (error.message ?? `${error.field} is ${error.code}`),
  );
  return printable([data.message, ...details].join(': '));
}
