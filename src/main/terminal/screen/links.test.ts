import { expect, test } from 'vitest';
import { inspect } from '@test/support/screen/inspect';
import { openScreen, openView } from '@test/support/screen/terminals';

const link = (uri: string, text: string, params = '') => `\x1b]8;${params};${uri}\x07${text}\x1b]8;;\x07`;

/** Every string that can be reached from an object, whichever of xterm's tables holds it. */
function stringsIn(root: object): string[] {
  const seen = new Set<unknown>([root]);
  for (const value of seen) {
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) continue;
    for (const child of value instanceof Map ? value.values() : Object.values(value)) seen.add(child);
  }
  return [...seen].filter((value) => typeof value === 'string');
}

test.each([
  ['has no id', () => ''],
  ['has a new id each time', (n: number) => `id=${n}`],
])('a terminal keeps nothing of an overwritten link that %s', (_, params) => {
  const view = openView();
  for (let n = 0; n < 500; n++) view.write(`\r${link(`https://a.test/${n}`, 'status', params(n))}`);
  const kept = stringsIn(view.core).filter((text) =>
    text.startsWith('https://a.test/', text.indexOf(';') + 1),
  );
  expect(kept).toEqual([expect.stringContaining('https://a.test/499')]);
  expect(view.core.buffers.normal.markers).toEqual([]);
});

test('a link gives its address to whoever asks for the cell, as the pointer does', () => {
  const { core, write } = openView();
  write(link('https://a.test/;x', 'a', 'id=7'));
  const { urlId } = core.buffer.lines.get(0).getCell(0).extended;
  expect(core._oscLinkService.getLinkData(urlId).uri).toBe('https://a.test/;x');
});

test('a link outlives the line on which it was opened', () => {
  const { screen, print } = openScreen();
  print(`\x1b]8;;https://a.test/\x07\x1b[2Jtext\x1b]8;;\x07`);
  const late = openView();
  late.write(screen.snapshot());
  expect(inspect(late).normal.rows[0]).toContain('https://a.test/');
});
