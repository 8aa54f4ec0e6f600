// npm runs this before the build, and it acts only in a global install from a git URL or a fresh clone.
//
// npm prepares a git URL by running `npm install` in a temporary clone. Up to version 11, that inner install inherits
// `--global` (https://github.com/npm/cli/issues/8440), so it links the clone globally and installs none of the build's tools.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';

const { env } = process;
const { name, packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';

if (isGlobal && !existsSync('node_modules/esbuild')) {
  const destination = join(env.npm_config_global_prefix, 'lib/node_modules', name);
  // npm sets this variable only for the inner install. A link that the user asked for must stay.
  const isLinkedByMistake =
    '_PACOTE_NO_PREPARE_' in env && existsSync(destination) && realpathSync(destination) === process.cwd();
  if (isLinkedByMistake) undoLink(destination);
  installBuildTools();
  if (isLinkedByMistake) completeDependencies(destination);
}

/**
 * The inner install has moved the outer install's folder aside, and put a link to the clone in its place. If the link
 * stayed, the outer install would unpack the package into the clone, and then delete the clone.
 */
function undoLink(destination) {
  const parent = dirname(destination);
  const movedAside = readdirSync(parent).find((entry) => new RegExp(`^\\.${name}-\\w{8}$`).test(entry));
  rmSync(destination);
  if (movedAside) renameSync(join(parent, movedAside), destination);
}

function installBuildTools() {
  const here = ['--global=false', '--location=project', '--prefix=.'];
  execFileSync(process.execPath, [env.npm_execpath, 'ci', ...here, '--include=dev', '--ignore-scripts'], {
    stdio: 'inherit',
  });
}

/** On a slow network, the outer install was still unpacking the dependencies while its folder was away. */
function completeDependencies(destination) {
  for (const [path, { dev }] of Object.entries(packages)) {
    if (path && !dev) cpSync(path, join(destination, path), { recursive: true, force: false });
  }
}
