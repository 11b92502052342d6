import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeZip } from '@test/support/attachments/documents';
import { MIB } from './output';
import { Source } from './source';
import { TOO_INFLATED } from './unreadable';
import { Zip } from './zip';

test('what inflates is counted across entries, whatever their headers claim', async () => {
  const bytes = makeZip({ part: new Uint8Array(MIB / 4) });
  bytes.writeUInt32LE(1, 22);
  bytes.writeUInt32LE(1, bytes.lastIndexOf('PK\x01\x02') + 24);
  const folder = await mkdtemp(join(tmpdir(), 'tandem-zip-'));
  const handle = await open(join(folder, 'zip'), 'w+');
  onTestFinished(() => handle.close().then(() => rm(folder, { recursive: true })));
  await handle.writeFile(bytes);

  const zip = (await Zip.open(new Source(handle, bytes.length), MIB))!;
  let total = 0;
  const readOften = async () => {
    for (let i = 0; i < 30; i++) for await (const chunk of zip.read('part')) total += chunk.length;
  };
  await expect(readOften()).rejects.toThrow(TOO_INFLATED);
  expect(total).toBe(MIB);
});
