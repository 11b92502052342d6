import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pairDevice } from '@test/support/client';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';
import { ENTRY_CHARS, ErrorLog, LOG_BYTES } from './error-log';
import { redact } from './redact';

test("none of a real instance's secrets reaches the log", async () => {
  const tandem = await startTandem({ settings: { 'webhook.token': 'tk_sesame' } });
  const { owner, dataFolder } = tandem;
  const secrets = [
    owner.credential,
    tandem.agent(await tandem.openPane()).credential!.split('.')[1],
    (await pairDevice(owner)).client.credential,
    (await owner.post('pairing')).code,
    'tk_sesame',
  ];
  new ErrorLog(dataFolder).write(`EADDRINUSE: ${secrets.join(', ')}`);
  expect(readFileSync(join(dataFolder, 'errors.log'), 'utf8')).toMatch(
    /^\S+ EADDRINUSE: (\[hidden\](, |\n)){5}$/,
  );
});

test.each(['tk_sesame', "'tk_sesame'", '“tk_sesame”', '["tk_sesame"]'])(
  'a webhook token written as %s is hidden',
  (written) => {
    const home = scratchFolder();
    writeFileSync(join(home, 'settings.json'), `{ "webhook.url": "", "webhook.token": ${written} }`);
    new ErrorLog(home).write(`Wrong, ${written}`);
    expect(readFileSync(join(home, 'errors.log'), 'utf8')).toContain(
      `Wrong, ${written.replace('tk_sesame', '[hidden]')}`,
    );
  },
);

test('a short secret inside a long one does not expose the rest of it', () => {
  expect(redact(`key ${'ab1cd'.repeat(13)}, Bearer x1y`, ['1'])).toBe('key [hidden], Bearer [hidden]');
});

test('it keeps two private files of bounded size, and cuts a long entry', () => {
  const home = scratchFolder();
  const log = new ErrorLog(home);
  for (let written = 0; written < 3 * LOG_BYTES; written += ENTRY_CHARS)
    log.write('x'.repeat(ENTRY_CHARS + 1));
  expect(readdirSync(home)).toEqual(['errors.log', 'errors.log.1']);
  const { size, mode } = statSync(join(home, 'errors.log.1'));
  expect([size <= LOG_BYTES, size > LOG_BYTES - 2 * ENTRY_CHARS, mode & 0o777]).toEqual([true, true, 0o600]);
  expect(/x+/.exec(readFileSync(join(home, 'errors.log'), 'utf8'))![0]).toHaveLength(ENTRY_CHARS);
  expect(new ErrorLog(join(home, 'absent')).write('lost')).toBe(false);
});
