import { basename } from 'node:path';
import { parseEnv } from 'node:util';

/** The name of a variable that holds one. */
export const CREDENTIAL =
  /TOKEN|SECRET|PASSW|_(PASS|PWD)$|CREDENTIAL|(^|_)(API|ACCESS|PRIVATE)?_?KEY(_|$)|WEBHOOK|(^|_)DSN$|DATABASE_URL/i;
export const ENV_FILE = /^\.env(?!.*\.(example|sample|template|dist)$)(\..+)?$/;

/** A private key, or a token with its issuer's prefix. Unlike the patterns below, it seldom matches in a bundle's libraries. */
export const ISSUED_KEY =
  /(PRIVATE KEY-----(?:\\[rn]|\s){1,8}[\w+/]{16,}|\b(?:sk|gh[pousr]|github_pat|xox[abp]|glpat)[-_](?=[\w-]{0,60}[\dA-Z])[\w-]{16,}|\bAKIA[0-9A-Z]{16}|\bAIza[\w-]{35})/;
/** As in `postgres://app:PASSWORD@host/db`. */
const PASSWORD_IN_URL = /:\/\/[^\s/:@"]{0,200}:([^\s/@"]{1,2000})@/;
const ASSIGNED_SECRET =
  /(?:secret(?:[_-]?key)?|passw[a-z]{0,3}|api[_-]?key|token)["']?\s{0,4}[:=]\s{0,4}(?:["']([^\s"']{6,})["']|([\w/+-]{12,})$)/im;
/** Shorter values, such as `true` or `postgres`, occur in other texts for other reasons. */
const SHORTEST_SECRET = 10;

/** The credentials among some variables. Each is long enough to be searched for. */
export function credentialsAmong(variables: NodeJS.ProcessEnv): { name: string; secret: string }[] {
  return Object.entries(variables)
    .map(([name, value = '']) => ({ name, secret: secretIn(name, value) }))
    .filter(({ secret }) => secret.length >= SHORTEST_SECRET);
}

/** The same, in a file of settings. */
export function credentialsInFile(path: string, text: string): string[] {
  const variables = ENV_FILE.test(basename(path)) ? (parseEnv(text) as NodeJS.ProcessEnv) : {};
  return [
    ...credentialsAmong(variables).map(({ secret }) => secret),
    ...apparentSecrets(text).filter((secret) => secret.length >= SHORTEST_SECRET),
  ];
}

export function seemsToHoldSecret(text: string): boolean {
  return text.includes('PRIVATE KEY-----') || apparentSecrets(text).length > 0;
}

function apparentSecrets(text: string): string[] {
  return [ISSUED_KEY, PASSWORD_IN_URL, ASSIGNED_SECRET].flatMap(({ source, flags }) =>
    [...text.matchAll(new RegExp(source, `${flags}g`))].map(([, first, second]) => first ?? second ?? ''),
  );
}

function secretIn(name: string, value: string): string {
  const isSecret = CREDENTIAL.test(name) && !name.startsWith('GIT_CONFIG_') && !/^[/~]/.test(value);
  return PASSWORD_IN_URL.exec(value)?.[1] ?? (isSecret ? value : (ISSUED_KEY.exec(value)?.[1] ?? ''));
}
