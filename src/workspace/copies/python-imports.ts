import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/**
 * An editable install, in an environment outside the repository, names the user's checkout. This has every Python
 * import the copy's code instead, through a start-up module that it writes to `folder`.
 */
export function withImportsRedirected(
  env: NodeJS.ProcessEnv,
  roots: string[],
  copy: string,
  folder: string,
): NodeJS.ProcessEnv {
  const module = join(folder, 'sitecustomize.py');
  if (!existsSync(module)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(module, startUpModule(roots, copy));
  }
  return { ...env, PYTHONPATH: [folder, env.PYTHONPATH].filter(Boolean).join(delimiter) };
}

function startUpModule(roots: string[], copy: string): string {
  return `import importlib.machinery
import importlib.util
import os
import sys

ROOTS = ${JSON.stringify(roots)}
COPY = ${JSON.stringify(copy)}


def moved(path):
    real = os.path.realpath(path)
    if real == COPY or real.startswith(COPY + os.sep) or "site-packages" in real:
        return path
    for root in ROOTS:
        if real == root or real.startswith(root + os.sep):
            return COPY + real[len(root) :]
    return path


class EditableInstalls:
    """Some build tools install a finder that knows the checkout, in place of an entry in sys.path."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        others = [each for each in sys.meta_path if each is not cls and hasattr(each, "find_spec")]
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        if spec is None or not spec.has_location or moved(spec.origin) == spec.origin:
            return spec
        if not os.path.exists(moved(spec.origin)):
            raise ModuleNotFoundError("No module named %r" % name, name=name)
        folders = spec.submodule_search_locations and [moved(each) for each in spec.submodule_search_locations]
        return importlib.util.spec_from_file_location(name, moved(spec.origin), submodule_search_locations=folders)


here = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [moved(entry) if os.path.isabs(entry) else entry for entry in sys.path if entry != here]
sys.meta_path.insert(0, EditableInstalls)

# This module has taken the place of the system's own, which must still run.
own = importlib.machinery.PathFinder.find_spec("sitecustomize", sys.path)
if own:
    own.loader.exec_module(importlib.util.module_from_spec(own))
`;
}
