import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

/** The one host that gh reaches over plain HTTP, so a proxy on loopback can answer for it with no certificate. */
const HOST = 'github.localhost';
const REPOSITORY = 'acme/shop';
const MOST_CHARACTERS = 65_536;

/** Logins by token. As on GitHub, a bot's token may not ask for `/user`. */
const LOGINS = { alice: 'alice', mallory: 'mallory', actions: 'github-actions[bot]', app: 'judge[bot]' };

/**
 * A stand-in for GitHub's API, for the real `gh`, with a bare repository behind `acme/shop`. It answers from this
 * process, so start the programs that use it asynchronously. It needs no test runner: call `close` when done.
 */
export async function startGitHub() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'enbanc-github-')));
  const bareOf = (repository) => join(folder, `${repository}.git`);
  const bare = bareOf(REPOSITORY);
  const git = (...args) => runGit(bare, ...args);
  const repositories = [REPOSITORY];
  const [pulls, issues, reviews, comments, requests, faults] = [[], [], [], [], [], []];
  let lastId = 1000;
  mkdirSync(bare, { recursive: true });
  git('init', '--quiet', '--bare', '--initial-branch=main');

  const tipOf = (branch, repository = REPOSITORY) =>
    runGit(bareOf(repository), 'for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`) || null;

  const showRepository = (name) => ({
    full_name: name,
    clone_url: urlOf(name),
    default_branch: 'main',
    archived: false,
    ...(name !== REPOSITORY && { source: { full_name: REPOSITORY } }),
  });

  function showPull(pull) {
    const tip = tipOf(pull.branch, pull.from);
    if (tip && tip !== pull.sha) {
      git('fetch', '--quiet', bareOf(pull.from), `+${tip}:refs/pull/${pull.number}/head`);
      // A comment whose line a push has changed is outdated.
      for (const comment of comments.filter((each) => each.pull === pull.number && each.line)) {
        const lineAt = (commit) => git('show', `${commit}:${comment.path}`).split('\n')[comment.line - 1];
        if (!git('ls-tree', tip, comment.path) || lineAt(tip) !== lineAt(pull.sha)) comment.line = null;
      }
      pull.sha = tip;
    }
    const { number, state, title, body, draft, url } = pull;
    return {
      ...{ number, state, title, body, draft, html_url: url, merged_at: pull.mergedAt ?? null },
      head: { sha: pull.sha, ref: pull.branch, repo: showRepository(pull.from) },
      base: { sha: tipOf(pull.base), ref: pull.base, repo: showRepository(REPOSITORY) },
    };
  }

  function addPull({
    branch,
    base = 'main',
    from = REPOSITORY,
    title = 'A change',
    body = null,
    draft = false,
  }) {
    const tip = tipOf(branch, from);
    if (!tip) throw invalid({ resource: 'PullRequest', field: 'head', code: 'invalid' });
    if (!tipOf(base)) throw invalid({ resource: 'PullRequest', field: 'base', code: 'invalid' });
    if (!title || [...title].length > 256) throw invalid({ field: 'title', code: 'invalid' });
    requireFit(body);
    const isSame = (pull) => pull.branch === branch && pull.from === from && pull.base === base;
    if (pulls.some((pull) => pull.state === 'open' && isSame(pull))) {
      throw invalid({ message: `A pull request already exists for ${branch}.` });
    }
    git('fetch', '--quiet', bareOf(from), tip);
    if (!git('rev-list', `${base}..${tip}`))
      throw invalid({ message: `No commits between ${base} and ${branch}` });
    const number = pulls.length + 1;
    const url = `https://${HOST}/${REPOSITORY}/pull/${number}`;
    pulls.push({ number, url, state: 'open', branch, base, from, title, body, draft });
    showPull(pulls.at(-1));
    return pulls.at(-1);
  }

  function addIssue(fields) {
    const defaults = { state: 'open', title: 'A task', body: null, labels: [], blockedBy: [] };
    issues.push({ number: issues.length + 1, repository: REPOSITORY, ...defaults, ...fields });
    return issues.at(-1);
  }

  function showIssue({ repository, labels, blockedBy, ...fields }) {
    return {
      ...fields,
      labels: labels.map((name) => ({ name })),
      repository_url: `http://api.${HOST}/repos/${repository}`,
      issue_dependencies_summary: { blocked_by: blockedBy.filter(({ state }) => state === 'open').length },
    };
  }

  function filesOf(pull) {
    const parts = git('diff', '--no-renames', `${pull.base}...${showPull(pull).head.sha}`).split(
      /^diff --git /m,
    );
    return parts.slice(1).map((part) => ({
      filename: / b\/(.*)/.exec(part)[1],
      patch: /^@@.*/ms.exec(part)?.[0].trimEnd(),
    }));
  }

  function addReview(pull, login, body, lineComments) {
    const files = filesOf(pull);
    requireFit(body);
    for (const { path, line, side, body } of lineComments) {
      requireFit(body);
      const patch = files.find(({ filename }) => filename === path)?.patch;
      if (!patch) throw invalid('Path could not be resolved');
      if (side !== 'RIGHT' || !linesOf(patch).includes(line)) throw invalid('Line could not be resolved');
    }
    const [id, user] = [++lastId, { login }];
    const html_url = `${pull.url}#pullrequestreview-${id}`;
    reviews.push({ id, pull: pull.number, user, body, state: 'COMMENTED', html_url });
    for (const { path, line, body } of lineComments) {
      comments.push({ id: ++lastId, pull: pull.number, user, path, line, body });
    }
    return reviews.at(-1);
  }

  function answer(method, { pathname, searchParams: query }, login, fields) {
    const page = (items) => {
      const size = Math.min(100, Number(query.get('per_page') ?? 30));
      return items.slice((Number(query.get('page') ?? 1) - 1) * size).slice(0, size);
    };
    const edit = (item) => {
      if (item.user && item.user.login !== login) throw refusal(403, 'Must have admin rights to Repository.');
      requireFit(fields.body);
      return Object.assign(item, fields);
    };
    if (pathname === '/graphql') return { data: { viewer: { login } } };
    if (pathname === '/user') {
      if (login.endsWith('[bot]')) throw refusal(403, 'Resource not accessible by integration');
      return { login };
    }
    const [, repository, rest = ''] = /^\/repos\/([^/]+\/[^/]+)(.*)$/.exec(pathname) ?? [];
    if (rest === '' && repositories.includes(repository)) return showRepository(repository);
    found(repository === REPOSITORY);
    const [first, second] = (rest.match(/\d+/g) ?? []).map(Number);
    const pull = () => found(pulls[first - 1]);
    const ofPull = (items) => page(items.filter((item) => item.pull === pull().number));
    const labelOf = ({ from, branch }) => `${from.split('/')[0]}:${branch}`;

    switch (`${method} ${rest.replaceAll(/\d+/g, 'N')}`) {
      case 'GET /issues': {
        const asked = issues.filter(
          (each) =>
            each.repository === REPOSITORY &&
            each.state === query.get('state') &&
            each.labels.includes(query.get('labels')),
        );
        return page(query.get('direction') === 'asc' ? asked : asked.toReversed()).map(showIssue);
      }
      case 'GET /issues/N/dependencies/blocked_by':
        return page(found(issues[first - 1]).blockedBy.filter(({ isPrivate }) => !isPrivate)).map(showIssue);
      case 'GET /pulls': {
        const isAsked = (each) => !query.get('head')?.includes(':') || labelOf(each) === query.get('head');
        return page(
          pulls.filter((each) => each.state === (query.get('state') ?? 'open') && isAsked(each)),
        ).map(showPull);
      }
      case 'POST /pulls': {
        const [branch, owner = 'acme'] = fields.head.split(':').reverse();
        return showPull(addPull({ ...fields, branch, from: `${owner}/shop` }));
      }
      case 'GET /pulls/N':
        return showPull(pull());
      case 'PATCH /pulls/N':
        return showPull(edit(pull()));
      case 'GET /pulls/N/files':
        return page(filesOf(pull()));
      case 'GET /pulls/N/reviews':
        return ofPull(reviews);
      case 'POST /pulls/N/reviews':
        if (fields.event !== 'COMMENT' || !fields.body) throw invalid('A review needs an event and a body');
        return addReview(pull(), login, fields.body, fields.comments ?? []);
      case 'PUT /pulls/N/reviews/N':
        return edit(found(reviews.find(({ id }) => id === second)));
      case 'GET /pulls/N/comments':
        return ofPull(comments);
      case 'POST /pulls/N/comments':
        if (!fields.commit_id) throw invalid({ field: 'commit_id', code: 'missing_field' });
        // GitHub wraps a lone comment in a review with no text.
        addReview(pull(), login, '', [fields]);
        return comments.at(-1);
      case 'PATCH /pulls/comments/N':
        return edit(found(comments.find(({ id }) => id === first)));
      default:
        throw refusal(404, 'Not Found');
    }
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, `http://api.${HOST}`);
    const line = `${request.method} ${url.pathname}`;
    const input = await text(request);
    requests.push(line);
    response.setHeader('content-type', 'application/json; charset=utf-8');
    try {
      const login = LOGINS[request.headers.authorization?.split(' ')[1]];
      if (!login) throw refusal(401, 'Bad credentials');
      const index = faults.findIndex(({ pattern }) => pattern.test(line));
      const [fault] = index < 0 ? [] : faults.splice(index, 1);
      const reply =
        (!fault || fault.afterActing) && answer(request.method, url, login, JSON.parse(input || '{}'));
      if (fault) throw refusal(fault.status, fault.message);
      response.end(JSON.stringify(reply));
    } catch ({ status = 500, message, errors }) {
      response.writeHead(status).end(JSON.stringify({ message, errors }));
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const proxy = `http://127.0.0.1:${server.address().port}`;

  return {
    /** Logs gh in as alice, with no config of the user's. The server tunnels nothing, so gh reaches no other host. */
    env: {
      GH_CONFIG_DIR: join(folder, 'gh'),
      XDG_STATE_HOME: join(folder, 'state'),
      GH_HOST: HOST,
      GH_TELEMETRY: 'false',
      ...tokenOf('alice'),
      ...{ HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: '127.0.0.1', no_proxy: '127.0.0.1' },
    },
    /** Variables that log in with another token: `mallory`, `actions`, `app`, a wrong one, or '' for none. */
    tokenOf,
    bare,
    git,
    tipOf,
    /** Adds a remote to a checkout, and pushes its `main`. Any other `OWNER/shop` becomes a fork. */
    addRemote(dir, { name = 'origin', repository = REPOSITORY, url = urlOf(repository) } = {}) {
      if (!repositories.includes(repository)) {
        git('clone', '--quiet', '--bare', bare, bareOf(repository));
        repositories.push(repository);
      }
      runGit(dir, 'remote', 'add', name, url);
      runGit(dir, 'config', '--add', `url.${bareOf(repository)}.insteadOf`, url);
      if (!tipOf('main', repository)) runGit(dir, 'push', '--quiet', name, 'main');
      runGit(dir, 'fetch', '--quiet', '--no-write-fetch-head', name);
      runGit(dir, 'remote', 'set-head', name, 'main');
    },
    /** Opens a pull request for a branch that has been pushed. Set its `state` or `body` to act as a person. */
    addPull,
    addReview,
    /** Opens an issue. `blockedBy` holds other issues, which may have another `repository`, or be `isPrivate`. */
    addIssue,
    /** The variables of a workflow that the pull request has started, with no token. */
    eventOf(pull) {
      const path = join(folder, `event-${pull.number}.json`);
      writeFileSync(path, JSON.stringify({ number: pull.number, pull_request: showPull(pull) }));
      return { GITHUB_ACTIONS: 'true', GITHUB_EVENT_PATH: path, ...tokenOf('') };
    },
    /** Fails the next request whose `METHOD /path` matches. With `afterActing`, only its reply is lost. */
    failOnce(pattern, { status = 500, message = 'Server Error', afterActing = false } = {}) {
      faults.push({ pattern, status, message, afterActing });
    },
    pulls,
    /** The reviews that have a text. */
    reviews: () => reviews.filter(({ body }) => body !== ''),
    comments,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

function tokenOf(token) {
  return { GH_TOKEN: token, GH_ENTERPRISE_TOKEN: token, GITHUB_TOKEN: '', GITHUB_ENTERPRISE_TOKEN: '' };
}

function urlOf(repository) {
  return `https://${HOST}/${repository}.git`;
}

/** The lines of the new file that a patch shows. */
function linesOf(patch) {
  const lines = [];
  let next = 0;
  for (const line of patch.split('\n')) {
    if (line.startsWith('@@')) next = Number(/\+(\d+)/.exec(line)[1]);
    else if (/^[ +]/.test(line)) lines.push(next++);
  }
  return lines;
}

function requireFit(body) {
  if (body?.length > MOST_CHARACTERS)
    throw invalid({ message: `body is too long (maximum is ${MOST_CHARACTERS} characters)` });
}

function found(item) {
  if (!item) throw refusal(404, 'Not Found');
  return item;
}

function invalid(error) {
  return refusal(422, 'Validation Failed', [error]);
}

function refusal(status, message, errors = undefined) {
  return Object.assign(new Error(message), { status, errors });
}

function runGit(cwd, ...args) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
}
