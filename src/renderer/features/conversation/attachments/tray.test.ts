import { expect, test } from 'vitest';
import { MESSAGE_FILE_BYTES } from '@shared/attachments';
import { heldUploads, settle } from '@test/support/attachments/uploads';
import { pastedFiles, pastedName } from '../../../client/incoming-files';
import { refsOf } from '../../../transcript/attachments/tile';
import { sizeText } from '../../../transcript/attachments/wording';
import { Tray } from './tray';

function setUp() {
  const { client, uploads } = heldUploads();
  const call = async (_operation: string, { attachments }: any): Promise<any> => ({
    attachments: attachments.map((ref: object) => ({ ...ref, gone: true })),
  });
  const tray = new Tray({ ...client, call });
  return { tray, uploads, shown: () => tray.tiles.map(({ name, state }) => `${name} ${state}`) };
}

test('tiles keep their order, a few upload at a time, and removing one cancels it', async () => {
  const { tray, uploads, shown } = setUp();
  await Promise.all([tray.add(['a', 'b', 'c']), tray.add([new File([], 'd'), 'e'])]);
  expect([...uploads.keys()]).toEqual(['a', 'b', 'c']);
  await uploads.get('c')!.finish();
  tray.remove([tray.tiles[0]!.key]);
  await settle();
  expect([uploads.get('a')!.signal.aborted, uploads.size]).toEqual([true, 5]);
  await uploads.get('b')!.fail('The disk is full.');
  expect(shown()).toEqual(['b failed', 'c ready', 'd uploading', 'e uploading']);
  tray.retry(tray.tiles[0]!.key);
  await uploads.get('b')!.finish();
  expect(shown()[0]).toBe('b ready');
});

test('a repeat keeps the first place, even of one that had gone, and other bytes or names are no repeat', async () => {
  const { tray, uploads, shown } = setUp();
  await tray.restore([{ id: 'a', name: 'a' }]);
  expect(shown()).toEqual(['a gone']);
  await tray.add(['b', 'a']);
  await uploads.get('b')!.finish('a');
  await uploads.get('a')!.finish();
  expect([shown(), tray.store.getState().repeated]).toEqual([['a ready', 'b ready'], ['a']]);
  await tray.add(['a']);
  await uploads.get('a')!.finish('edited');
  expect(shown()).toEqual(['a ready', 'b ready', 'a ready']);
});

test('a tile that was uploading or had failed comes back in its place, until its file is attached again', async () => {
  const before = setUp();
  await before.tray.add(['a', 'b', 'c']);
  await before.uploads.get('b')!.fail('The disk is full.');
  await before.uploads.get('c')!.finish();
  const { tray, uploads, shown } = setUp();
  await tray.restore(refsOf(before.tray.tiles));
  expect([shown(), tray.busy]).toEqual([['a failed', 'b failed', 'c gone'], false]);
  await tray.add(['d', 'b']);
  await uploads.get('b')!.finish();
  expect(shown()).toEqual(['a failed', 'b ready', 'c gone', 'd uploading']);
});

test('what does not fit is refused whole and unread, and exactly the limit fits', async () => {
  const { tray, uploads, shown } = setUp();
  const many = Array.from({ length: 127 }, (_, index) => `${index}:0`);
  await tray.add([`large:${MESSAGE_FILE_BYTES - 1}`]);
  await tray.add(['a', 'b']);
  expect(tray.store.getState().refusal).toContain('at most 1 GiB, and this one has room for 1 byte more');
  await tray.add(['a', ...many]);
  expect(tray.store.getState().refusal).toContain('at most 128 files, and this one has room for 127 more');
  expect([shown(), uploads.size]).toEqual([['large uploading'], 1]);
  await tray.add(['a', ...many.slice(1)]);
  expect([tray.tiles.length, tray.store.getState().refusal]).toEqual([128, undefined]);
});

test('a paste with text is text, unless its files are on disk', () => {
  const files = [new File([], 'image.png')];
  const paste = (text: string, path: string) =>
    pastedFiles({ files, getData: () => text } as any, { pathOf: () => path });
  expect(paste('1\t2', '')).toEqual([]);
  expect(paste('image.png', '/image.png')).toEqual(['/image.png']);
  expect((paste('', '')[0] as File).name).toMatch(/^Pasted .*\.png$/);
  const now = new Date(2020, 0, 1, 9, 5, 7);
  expect([pastedName('.png', now), pastedName('.png', now)]).toEqual([
    'Pasted 09.05.07.png',
    'Pasted 09.05.07 (2).png',
  ]);
});

test('sizes are short', () => {
  expect([0, 1023, 1536, 1_048_575, 2 ** 30].map(sizeText).join()).toBe(
    '0 bytes,1023 bytes,1.5 KiB,1 MiB,1 GiB',
  );
});
