/** Tests of `@shared/terminal`, which are here because shared code has no terminal of its own to run on. */
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LEAVE_MODES, RESET_TO_FRESH } from '@shared/terminal/emulation';
import { inspect } from '@test/support/screen/inspect';
import { smallSize, stream } from '@test/support/screen/streams';
import { openView } from '@test/support/screen/terminals';

function after(...outputs: (string | Uint8Array)[]) {
  const view = openView();
  for (const output of outputs) view.write(output);
  return inspect(view);
}

describe('a muted view', () => {
  test('still sets the colours of a sequence that also asks', () => {
    const view = openView();
    view.write('\x1b]4;1;?;2;#010203\x07\x1b]10;?;#040506;?\x07');
    expect(view.colors).toEqual({ 2: [1, 2, 3], 257: [4, 5, 6] });
    expect(view.answers).toEqual([]);
  });

  test('turns on focus reports without sending one, and leaves colour scheme reports off', () => {
    const view = openView();
    view.write('\x1b[?1004;2031;2004h');
    expect(inspect(view).modes).toMatchObject({
      sendFocus: true,
      colorSchemeUpdates: false,
      bracketedPasteMode: true,
    });
    expect(view.answers).toEqual([]);
  });

  test('still passes on a key that looks like a cursor report', () => {
    const view = openView();
    view.terminal.input('\x1b[1;2R');
    expect(view.answers).toEqual(['\x1b[1;2R']);
  });
});

describe('a huge count', () => {
  const start = 'a\r\nb\r\nc\x1b[2;3H';

  test.each(Array.from('ST^LMIZ@PX'))('in CSI %s does what a sufficient one does', (final) => {
    expect(after(`${start}\x1b[2147483647${final}`)).toEqual(after(`${start}\x1b[20${final}`));
  });

  test('in a repeat prints one screenful', () => {
    expect(after('x\x1b[2147483647b')).toEqual(after('x'.repeat(1 + 5 * 20)));
  });

  test('does not multiply a cell that is full of marks', () => {
    const cell = `e${'\u0301'.repeat(500)}`;
    expect(after(`${cell}\x1b[2147483647b`)).toEqual(after(cell + cell));
  });
});

test('RESET_TO_FRESH leaves nothing of any output, wherever it was cut off', async () => {
  const property = fc.property(smallSize, stream, fc.nat(3), (size, text, missing) => {
    const [used, fresh] = [openView(size), openView(size)];
    const bytes = Buffer.from(text);
    used.write(bytes.subarray(0, bytes.length - missing));
    used.write(RESET_TO_FRESH);
    expect(inspect(used)).toEqual(inspect(fresh));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

describe('LEAVE_MODES', () => {
  const history = `${'line\r\n'.repeat(9)}\x1b[2;1H$ run`;
  const modes = [
    '\x1b[?1;45;66;1003;1004;1006;2004;2026h\x1b[?7;25l\x1b[4;20h\x1b[>7u\x1b[5 q\x1b(0\x1b)0\x0e',
    '\x1b[1;4;41m\x1b]8;;https://a.test\x07\x1b]11;#ff0000\x07\x1b]4;1;#00ff00\x07',
  ].join('');

  test.each([
    ['no modes', ''],
    ['modes and margins on the normal screen', `\x1b[1;3r\x1b[2;6H${modes}`],
    ['the alternate screen', `\x1b[?1049h\x1b[2;4r\x1b[?6hfull screen${modes}`],
    ['an unfinished title', '\x1b]2;cut o'],
    ['an unfinished character', Uint8Array.of(0xe2, 0x94)],
  ])('after %s leaves just the text and the cursor', (_, output) => {
    const { alternate: _unused, ...expected } = after(history, '\x1b7next');
    expect(after(history, output, LEAVE_MODES, 'next')).toMatchObject(expected);
    expect(after(history, output, LEAVE_MODES).colors).toEqual({});
  });
});

test.each(['L', 'M', 'S', 'T'])(
  'the blank rows that CSI %s brings in keep nothing of those it pushes out',
  (final) => {
    const old = `\x1b[1;4:3;41m\x1b]8;;https://old.test\x07${'e\u0301漢'.repeat(2000)}\x1b]8;;\x07\x1b[m`;
    const moved = after('\x1b[?1049h', old, `\x1b[H\x1b[999${final}`);
    expect(moved).toEqual(after('\x1b[?1049h', `\x1b[H\x1b[999${final}`));
  },
);
