import { encode } from 'uqr';
import type { Grant } from '@shared/api/devices';
import { call, ownerEndpoint } from './instance';

/** Two rows of modules to a line, in black on white whatever the terminal's own colours. */
function qrCode(text: string): string {
  const { data } = encode(text, { border: 2 });
  const lines: string[] = [];
  for (let row = 0; row < data.length; row += 2) {
    const cells = (data[row] ?? []).map((top, col) =>
      ' ▄▀█'.charAt((top ? 2 : 0) + (data[row + 1]?.[col] ? 1 : 0)),
    );
    lines.push(`\x1b[38;5;16;48;5;231m${cells.join('')}\x1b[0m`);
  }
  return lines.join('\n');
}

export async function pair(options: { grant: Grant }): Promise<void> {
  const { url, fingerprint, expires_ms } = await call(ownerEndpoint(), 'pairing.start', options);
  const seconds = Math.round((expires_ms - Date.now()) / 1000);
  console.log(`${qrCode(url)}\n\nScan this with the phone's camera, or open\n${url}\n`);
  console.log(
    `It works once, within ${seconds} seconds. The browser will warn about the certificate, which is`,
  );
  console.log(`Tandem's own. Its SHA-256 fingerprint should be\n${fingerprint}`);
}
