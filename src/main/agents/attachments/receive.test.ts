import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { noise } from '@test/support/attachments/images';
import { startTandem } from '@test/support/tandem';

test('an upload that arrives in many chunks is stored byte for byte', async () => {
  const { owner } = await startTandem();
  const content = noise(3_000_000).toString('base64');
  const hashOf = (text: string) => createHash('sha256').update(text).digest('hex');
  const { id } = await owner.post('attachments/upload', content);
  expect([id, hashOf(await owner.get(`attachments/${id}/original`))]).toEqual([
    hashOf(content),
    hashOf(content),
  ]);
});
