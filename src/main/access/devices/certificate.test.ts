import { createPrivateKey, X509Certificate } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '@test/support/system/scratch';
import { loadCertificate } from './certificate';
import { loadOwnCertificate } from './own-certificate';

const DAY_MS = 86_400_000;

test("Tandem's certificate is what browsers ask of one, and outlasts a change of address", async () => {
  const path = join(scratchFolder(), 'remote.pem');
  const first = await loadCertificate(path, () => ['192.168.1.5', 'box.local', 'zoë’s mac', 'a_b']);
  const certificate = new X509Certificate(first.cert);
  expect(certificate).toMatchObject({
    ca: false,
    keyUsage: ['1.3.6.1.5.5.7.3.1'],
    subjectAltName: 'IP Address:192.168.1.5, DNS:box.local',
  });
  expect(Date.parse(certificate.validTo) - Date.parse(certificate.validFrom)).toBeLessThan(825 * DAY_MS);
  expect(await loadCertificate(path, () => ['10.0.0.9'])).toEqual(first);

  writeFileSync(path, 'damaged');
  const second = await loadCertificate(path, () => ['10.0.0.9']);
  // Firefox refuses, with no way past, a serial number that it has seen on another certificate of the same issuer.
  expect(new X509Certificate(second.cert).serialNumber).not.toBe(certificate.serialNumber);
});

test("each fault in the user's own certificate names the file, the cause and the setting", async () => {
  const home = scratchFolder();
  const mine = await loadCertificate(join(home, 'both.pem'), () => ['box.test', '10.0.0.9']);
  await loadCertificate(join(home, 'other.pem'), () => ['other.test']);
  const key = createPrivateKey(mine.key);
  writeFileSync(join(home, 'cert.pem'), new X509Certificate(mine.cert).toString());
  writeFileSync(join(home, 'key.pem'), key.export({ type: 'sec1', format: 'pem' }));
  writeFileSync(
    join(home, 'locked.pem'),
    key.export({ type: 'pkcs8', format: 'pem', cipher: 'aes-128-cbc', passphrase: 'secret' }),
  );
  const load = (cert: string, keyFile: string, now?: number) =>
    loadOwnCertificate({ 'remote.certificate': cert, 'remote.key': keyFile }, home, now);

  const good = { fingerprint: mine.fingerprint, ownNames: ['box.test', '10.0.0.9'] };
  expect([await load('~/cert.pem', 'key.pem'), await load('both.pem', '')]).toMatchObject([good, good]);
  for (const [cert, keyFile, message] of [
    ['', 'key.pem', 'remote.certificate must be set too'],
    ['gone.pem', '', 'gone.pem does not exist; check remote.certificate'],
    [home, '', 'it is not a PEM file'],
    ['key.pem', 'cert.pem', 'key.pem holds no certificate in PEM form; check remote.certificate'],
    ['cert.pem', '', 'cert.pem holds no private key in PEM form; check remote.key'],
    ['cert.pem', 'locked.pem', 'locked.pem needs a passphrase'],
    ['cert.pem', 'other.pem', 'other.pem is not the key of'],
  ] as const)
    await expect(load(cert, keyFile)).rejects.toThrow(message);
  await expect(load('both.pem', '', Date.now() + 900 * DAY_MS)).rejects.toThrow(/expired on \d{4}-/);
});
