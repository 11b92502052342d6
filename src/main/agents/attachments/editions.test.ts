import { expect, test } from 'vitest';
import { makeDocx } from '@test/support/attachments/documents';
import { startTandem } from '@test/support/tandem';

test('a file that an earlier release could not read is read again when it is attached again', async () => {
  const tandem = await startTandem();
  const bytes = makeDocx('Hello');
  const attach = () => tandem.services.attachments.add('a.docx', ReadableStream.from([bytes]));
  const { id } = await attach();
  const decoded = { kind: 'file', note: 'Tandem cannot read this format' } as const;
  tandem.services.store.attachments.save({
    id,
    bytes: bytes.length,
    storedMs: Date.now(),
    usedMs: null,
    decoded,
  });
  await tandem.restart();
  expect(await attach()).toMatchObject({ has_text: true });
});
