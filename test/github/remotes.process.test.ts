import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { addressInEnvironment, readAddress } from '../../src/github/address.ts';
import { chooseRepository, listRemotes } from '../../src/github/remotes.ts';
import { makeFolder, makeRepository } from '../support/repository.ts';
import { findProgram, refusalOf, setEnv, writeScript } from './checkout.ts';

beforeEach(() => {
  // ssh finds its config by the account's home, whatever HOME says.
  const folder = makeFolder();
  writeFileSync(join(folder, 'config'), 'Host work\n  HostName github.com\n');
  writeScript(join(folder, 'ssh'), `exec ${findProgram('ssh')} -F ${folder}/config "$@"`);
  setEnv({ PATH: `${folder}:${process.env.PATH}`, HOME: folder, GH_REPO: '', GH_HOST: '' });
});
afterEach(() => vi.unstubAllEnvs());

test.each([
  ['https://github.com/acme/shop', 'github.com'],
  ['https://bob:p@ss@GitHub.com/acme/shop.git/', 'github.com'],
  ['git@github.com:acme/shop.git', 'github.com'],
  ['ssh://git@ssh.github.com:443/acme/shop.git', 'github.com'],
  ['work:acme/shop', 'github.com'],
  ['git@code.example.test:/acme/shop.git', 'code.example.test'],
  ['/srv/acme/shop.git', null],
  ['file:///acme/shop', null],
  ['https://example.test/group/acme/shop', null],
])('%s is on %s', async (url, host) => {
  expect(await readAddress(url)).toEqual(host && { host, repository: 'acme/shop' });
});

test('GH_REPO may name a host, and a bad one is refused without its password', async () => {
  setEnv({ GH_REPO: 'code.example.test/acme/shop' });
  expect(await addressInEnvironment()).toEqual({ host: 'code.example.test', repository: 'acme/shop' });
  setEnv({ GH_REPO: 'https://bob:s3cret@example.test/shop' });
  expect(await refusalOf(addressInEnvironment())).toContain('"https://example.test/shop"');
});

test('GH_REPO beats gh’s default, which beats the branch’s remote, which beats origin', async () => {
  const { dir, git } = makeRepository({ 'a.txt': 'a' });
  const chosen = async () => (await chooseRepository(dir, await listRemotes(dir))).repository;
  git('config', 'url.https://github.com/.insteadOf', 'hub:');
  for (const name of ['upstream', 'origin', 'mine']) git('remote', 'add', name, `hub:${name}/shop`);
  expect(await chooseRepository(dir, await listRemotes(dir))).toEqual({
    host: 'github.com',
    repository: 'origin/shop',
  });
  git('config', 'branch.main.remote', 'mine');
  expect(await chosen()).toBe('mine/shop');
  git('config', 'remote.upstream.gh-resolved', 'base');
  expect(await chosen()).toBe('upstream/shop');
  setEnv({ GH_REPO: 'named/shop' });
  expect(await chosen()).toBe('named/shop');
});
