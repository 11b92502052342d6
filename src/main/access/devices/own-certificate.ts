// The user's own certificate and key, with each way in which they can be wrong put into words.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { createSecureContext } from 'node:tls';
import { messageOf, RequestError } from '@shared/errors';
import type { Settings } from '@shared/settings/schema';
import { type Certificate, fingerprintOf } from './certificate';

/** A chain is a few kilobytes. Anything larger is some other file. */
const PEM_BYTES = 1024 * 1024;

type FileSetting = 'remote.certificate' | 'remote.key';

const fault = (setting: FileSetting, path: string, problem: string): RequestError =>
  new RequestError(409, `${path} ${problem}; check ${setting} in the settings.`);

async function readPem(setting: FileSetting, path: string): Promise<string> {
  try {
    const stats = await stat(path);
    if (!stats.isFile() || stats.size > PEM_BYTES) throw new Error('it is not a PEM file');
    return await readFile(path, 'utf8');
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw fault(setting, path, missing ? 'does not exist' : `cannot be read (${messageOf(error)})`);
  }
}

function parsed<T>(parse: () => T, failure: (cause: string) => RequestError): T {
  try {
    return parse();
  } catch (error) {
    throw failure(messageOf(error));
  }
}

function namesOf({ subjectAltName = '' }: X509Certificate): string[] {
  return subjectAltName
    .split(', ')
    .flatMap((entry) => /^(?:DNS|IP Address):([\w.-]+)$/.exec(entry)?.[1]?.toLowerCase() ?? []);
}

/** Undefined if the settings name none. A relative path starts at `home`. */
export async function loadOwnCertificate(
  settings: Pick<Settings, FileSetting>,
  home: string,
  now = Date.now(),
): Promise<Certificate | undefined> {
  const { 'remote.certificate': certText, 'remote.key': keyText } = settings;
  if (!certText && !keyText) return undefined;
  if (!certText) throw new RequestError(409, 'remote.key is set, so remote.certificate must be set too.');
  const locate = (text: string): string => resolve(home, text.replace(/^~[/\\]/, ''));
  const [certPath, keyPath] = [locate(certText), locate(keyText || certText)];
  const cert = await readPem('remote.certificate', certPath);
  const key = await readPem('remote.key', keyPath);
  const leaf = parsed(
    () => new X509Certificate(cert),
    () => fault('remote.certificate', certPath, 'holds no certificate in PEM form'),
  );
  if (/^(-----BEGIN |Proc-Type: 4,)ENCRYPTED/m.test(key))
    throw fault('remote.key', keyPath, 'needs a passphrase, which Tandem cannot ask for');
  const privateKey = parsed(
    () => createPrivateKey(key),
    () => fault('remote.key', keyPath, 'holds no private key in PEM form'),
  );
  if (!leaf.checkPrivateKey(privateKey)) throw fault('remote.key', keyPath, `is not the key of ${certPath}`);
  const expiry = new Date(leaf.validTo);
  if (expiry.getTime() < now)
    throw fault('remote.certificate', certPath, `expired on ${expiry.toISOString().slice(0, 10)}`);
  parsed(
    () => createSecureContext({ key, cert }),
    (cause) => fault('remote.certificate', certPath, `cannot be used for TLS (${cause})`),
  );
  return { key, cert, fingerprint: fingerprintOf(leaf), ownNames: namesOf(leaf) };
}
