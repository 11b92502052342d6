import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz } from '@test/support/fuzz';
import { CONNECTION_CHARS, parseConnection } from './connection';
import { RequestError } from './errors';

test('each kind of name is taken apart', () => {
  for (const local of [undefined, null, '', 'local']) expect(parseConnection(local)).toBeUndefined();
  const wanted = {
    box: { kind: 'ssh', user: undefined, host: 'box', port: undefined },
    'me@box.test:65535': { kind: 'ssh', user: 'me', host: 'box.test', port: 65_535 },
    'me@corp.test@box': { kind: 'ssh', user: 'me@corp.test', host: 'box' },
    '[::1]:22': { kind: 'ssh', host: '::1', port: 22 },
    'wsl://Ubuntu-24.04': { kind: 'wsl', distro: 'Ubuntu-24.04' },
    'docker://web_1': { kind: 'docker', container: 'web_1' },
    'podman://db': { kind: 'podman', container: 'db' },
    'k8s://prod/api-0': { kind: 'k8s', namespace: 'prod', pod: 'api-0', container: undefined },
    'k8s://prod/api-0/app': { kind: 'k8s', container: 'app' },
    ['h'.repeat(CONNECTION_CHARS)]: { kind: 'ssh' },
  };
  for (const [name, parts] of Object.entries(wanted))
    expect(parseConnection(name)).toMatchObject({ name, ...parts });
});

test('a bad name is refused with its cause', () => {
  const causes = {
    'two words': 'whitespace',
    'a\nb': 'control',
    'a;b': '";"',
    'a$(b)': '"$"',
    '-oProxyCommand': 'start with',
    'me@-host': 'not of the form',
    'box:0': 'port',
    'box:65536': 'port',
    'box:': 'port',
    'box:0x16': 'port',
    '::1': 'brackets',
    'docker://': 'docker://container',
    'docker://-v': 'docker://container',
    'k8s://prod': 'namespace/pod',
    'ftp://box': 'not known',
    ['h'.repeat(CONNECTION_CHARS + 1)]: 'at most',
  };
  for (const [name, cause] of Object.entries(causes))
    expect(() => parseConnection(name), name).toThrow(cause);
});

test('no part of an accepted name can be taken for an option or for shell syntax', async () => {
  const pieces = [
    'docker://',
    'k8s://',
    'wsl://',
    'a',
    '22',
    '-',
    '@',
    ':',
    '/',
    '[',
    ']',
    '.',
    ' ',
    '$',
    '%',
    "'",
  ];
  await fuzz(
    'connection names',
    5000,
    fc.property(
      fc.array(
        fc.oneof(
          { weight: 9, arbitrary: fc.constantFrom(...pieces) },
          { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 2 }) },
        ),
        { maxLength: 7 },
      ),
      (chosen) => {
        try {
          const { name: _name, ...parts } = parseConnection(chosen.join('')) ?? { name: '' };
          for (const part of Object.values(parts)) expect(String(part)).toMatch(/^[\w:][\w.@+:-]*$/);
        } catch (error) {
          if (!(error instanceof RequestError)) throw error;
          expect(error.status).toBe(400);
        }
      },
    ),
  );
});
