import { expect, test } from 'vitest';
import { Client } from '@test/support/client';
import { startTandem } from '@test/support/tandem';
import { Pairing } from './pairing';

function openPairing() {
  const clock = { now: 0 };
  const pairing = new Pairing(() => clock.now);
  /** The grant, or the status of the refusal. */
  const redeem = (code: string, address = 'phone') => {
    try {
      return pairing.redeem(code, address, 'Pixel').grant;
    } catch (error: any) {
      return error.status;
    }
  };
  return { clock, pairing, redeem };
}

test('a code has ten base32 characters, and works once, in either case', () => {
  const { pairing, redeem } = openPairing();
  const { code } = pairing.start('type');
  expect(code).toMatch(/^[A-Z2-7]{10}$/);
  expect([redeem(code.toLowerCase()), redeem(code)]).toEqual(['type', 401]);
});

test('a code may be typed with its dash, and with digits for the letters that look like them', () => {
  const { pairing, redeem } = openPairing();
  let code = '';
  while (!['O', 'I', 'B'].every((letter) => code.includes(letter))) code = pairing.start('view').code;
  const typed = code.replaceAll('O', '0').replaceAll('I', '1').replaceAll('B', '8');
  expect(redeem(`${typed.slice(0, 5)}-${typed.slice(5)} `)).toBe('view');
});

test.each([
  [119_999, 'view'],
  [120_000, 401],
])('after %i ms a code gives %s', (age, result) => {
  const { clock, pairing, redeem } = openPairing();
  const { code, expires_ms } = pairing.start('view');
  clock.now = age;
  expect([expires_ms, redeem(code)]).toEqual([120_000, result]);
});

test('a new code cancels the one before', () => {
  const { pairing, redeem } = openPairing();
  const codes = [pairing.start('owner'), pairing.start('view')];
  expect(codes.map(({ code }) => redeem(code))).toEqual([401, 'view']);
});

test('whoever shows a code can tell what became of it, and cancels no other', () => {
  const { clock, pairing, redeem } = openPairing();
  const old = pairing.start('view').code;
  const used = pairing.start('view').code;
  pairing.cancel(old);
  clock.now = 20_000;
  expect([pairing.status(old).state, pairing.status(used)]).toEqual([
    'cancelled',
    { state: 'waiting', left_ms: 100_000 },
  ]);
  redeem(used);
  pairing.cancel(used);
  expect(pairing.status(used)).toMatchObject({ state: 'paired', device_name: 'Pixel' });
  const guessed = pairing.start('view').code;
  for (let miss = 0; miss < 10; miss++) redeem('wrong', `address ${miss}`);
  expect(pairing.status(guessed).state).toBe('guessed');
  const late = pairing.start('view').code;
  clock.now += 120_000;
  expect(pairing.status(late).state).toBe('expired');
});

test('five wrong codes shut out that address alone, for a minute, even with the right code', () => {
  const { clock, pairing, redeem } = openPairing();
  const { code } = pairing.start('view');
  for (let miss = 0; miss < 5; miss++) expect(redeem('wrong')).toBe(401);
  clock.now = 59_999;
  expect([redeem(code), redeem('wrong', 'tablet')]).toEqual([429, 401]);
  clock.now++;
  expect(redeem(code)).toBe('view');
});

test.each([
  [9, 'view'],
  [10, 401],
])('after %i wrong codes in a row, the right one gives %s', (misses, result) => {
  const { pairing, redeem } = openPairing();
  const { code } = pairing.start('view');
  for (let miss = 0; miss < misses; miss++) redeem('wrong', `address ${miss}`);
  expect(redeem(code)).toBe(result);
});

test('a phone follows the link over TLS, trades the code for a token, and is limited when it guesses', async () => {
  const { owner } = await startTandem();
  const { url, origin, code, fingerprint } = await owner.post('pairing');
  expect(origin).toMatch(/^https:\/\/127\.0\.0\.1:\d+$/);
  expect(new URL(url)).toMatchObject({ origin, search: '', hash: expect.stringContaining(code) });
  const phone = new Client(origin, undefined, fingerprint);
  const pair = () => phone.send('POST', '/agentmux/viewer/pair', { code, device_name: 'Pixel' });
  const { token, device_id, hostname, version } = (await pair()).body;
  expect(await phone.as(token).get('/agentmux/viewer/hello')).toEqual({
    device_id,
    hostname,
    version,
    grant: 'view',
  });
  expect((await owner.get('devices')).devices).toEqual([
    { device_id, name: 'Pixel', grant: 'view', paired_ms: expect.any(Number), seen_ms: expect.any(Number) },
  ]);
  for (const status of [401, 401, 401, 401, 401, 429]) expect((await pair()).status).toBe(status);
  expect((await owner.post('pairing', { local: true })).origin).toBe(owner.origin);
});
