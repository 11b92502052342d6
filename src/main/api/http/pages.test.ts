import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { pageAt } from './pages';

test.each([
  ['gzip, deflate, br, zstd', 'br', brotliDecompressSync],
  ['br;q=0, GZIP;q=0.5', 'gzip', gunzipSync],
  ['identity', null, (bytes: Buffer) => bytes],
])('a browser that accepts "%s" gets %s, of the file as it is now', async (accepted, encoding, decode) => {
  const folder = mkdtempSync(join(tmpdir(), 'tandem-pages-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'assets'));
  for (const content of ['first', 'rebuilt']) {
    writeFileSync(join(folder, 'assets/a.js'), content);
    const response = (await pageAt(folder, '/assets/a.js', accepted))!;
    expect(response.headers.get('Content-Encoding')).toBe(encoding);
    expect(response.headers.get('Vary')).toBe('Accept-Encoding');
    expect(decode(Buffer.from(await response.arrayBuffer())).toString()).toBe(content);
  }
});
