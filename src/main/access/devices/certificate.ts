// Tandem's self-signed certificate. It is kept even when the machine's addresses change, so that a phone accepts it once.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { messageOf, RequestError } from '@shared/errors';
import { replaceFile } from '@system/replace-file';

export interface Certificate {
  key: string;
  /** The certificate, and the chain after it. */
  cert: string;
  /** The lowercase hex SHA-256 of its DER. */
  fingerprint: string;
  /** Only for the user's own: the names that it is for, without wildcards. */
  ownNames?: string[];
}

const DAY_MS = 86_400_000;
/** Apple's systems refuse a server certificate that lasts more than 825 days. */
const LIFE_MS = 800 * DAY_MS;
/** Firefox rejects a certificate outright for one malformed name, and a machine may be called anything. */
const DNS_NAME = /^[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/;

export const fingerprintOf = (certificate: X509Certificate): string =>
  certificate.fingerprint256.replaceAll(':', '').toLowerCase();

async function generate(names: readonly string[]): Promise<string> {
  // Loaded on demand: most starts never need it, and the library needs the polyfill first.
  await import('reflect-metadata');
  const x509 = await import('@peculiar/x509');
  const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
  const keys = await crypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: 'CN=Tandem',
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + LIFE_MS),
    signingAlgorithm: algorithm,
    keys,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(
        names
          .filter((name) => isIP(name) || DNS_NAME.test(name))
          .map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value })),
      ),
    ],
  });
  const key = x509.PemConverter.encode(
    await crypto.subtle.exportKey('pkcs8', keys.privateKey),
    'PRIVATE KEY',
  );
  return `${key}\n${certificate.toString('pem')}\n`;
}

function isUsable(pem: string): boolean {
  try {
    const certificate = new X509Certificate(pem);
    return (
      certificate.checkPrivateKey(createPrivateKey(pem)) &&
      Date.parse(certificate.validTo) > Date.now() + DAY_MS
    );
  } catch {
    // A damaged file is no certificate, and is replaced like an expired one.
    return false;
  }
}

export async function loadCertificate(path: string, names: () => readonly string[]): Promise<Certificate> {
  try {
    let pem = existsSync(path) ? readFileSync(path, 'utf8') : '';
    if (!isUsable(pem)) {
      pem = await generate(names());
      replaceFile(path, pem);
    }
    return { key: pem, cert: pem, fingerprint: fingerprintOf(new X509Certificate(pem)) };
  } catch (error) {
    throw new RequestError(500, `Could not keep a certificate at ${path}: ${messageOf(error)}.`);
  }
}
