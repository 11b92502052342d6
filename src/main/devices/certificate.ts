// The remote listener's self-signed certificate. It is kept, so that a phone accepts it once.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { writePrivateFile } from '../platform/private-file';

export interface Certificate {
  /** The private key and the certificate together. */
  pem: string;
  /** The lowercase hex SHA-256 of its DER. */
  fingerprint: string;
}

const DAY_MS = 86_400_000;
/** Apple's systems refuse a server certificate that lasts more than 825 days. */
const LIFE_MS = 800 * DAY_MS;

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
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(
        names.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value })),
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

export async function loadCertificate(path: string, names: readonly string[]): Promise<Certificate> {
  let pem = existsSync(path) ? readFileSync(path, 'utf8') : '';
  if (!isUsable(pem)) {
    pem = await generate(names);
    writePrivateFile(path, pem);
  }
  return { pem, fingerprint: new X509Certificate(pem).fingerprint256.replaceAll(':', '').toLowerCase() };
}
