import { posix, win32 } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { displayName, fileName } from '@shared/attachment-names';
import { MIB } from '@shared/limits';
import type { Prepared } from './attachments';
import { buildPrompt, numberList } from './prompt';

const CLAUDE = { images: true, pdfs: true };
const PLENTY = { items: 20, bytes: 50e6, pages: 100 };
const SEEDED = { seed: 7, numRuns: 300 };

function file(name: string, kind: Prepared['kind'], fields: Partial<Prepared> = {}): Prepared {
  const { bytes = 3, gone } = fields;
  const mime = { image: 'image/png', pdf: 'application/pdf' }[kind as string] ?? 'text/plain';
  const path = `/store/${fileName(name, false)}`;
  return {
    id: '',
    name,
    kind,
    mime,
    bytes,
    ...(!gone && { path, inline: { path, mime, bytes } }),
    ...fields,
  };
}

const names = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'binary', maxLength: 60 }),
      fc.constantFrom(
        '..',
        '.',
        '/',
        '\\',
        '\n',
        '\u2028',
        '\0',
        '"',
        ' ',
        '</attached_files>',
        '漢字'.repeat(40),
        '😀'.repeat(70),
        '\ud83d',
        'NUL',
        '.pdf',
        'C:',
      ),
    ),
    { maxLength: 4 },
  )
  .map((parts) => parts.join(''));

const files = fc.array(
  fc
    .tuple(
      names,
      fc.constantFrom('image', 'image', 'pdf', 'text', 'file'),
      fc.record({
        bytes: fc.oneof(fc.nat(50), fc.integer({ min: MIB, max: 16 * MIB })),
        page_count: fc.constantFrom(undefined, 1, 100, 101),
        gone: fc.constantFrom(false, false, false, true),
      }),
    )
    .map(([name, kind, fields]) => file(name, kind, fields)),
  { minLength: 1, maxLength: 40, size: 'max' },
);

test('the text comes first, then the list, with what has gone last and the other numbers kept', () => {
  const { text, inline } = buildPrompt(
    'Look.',
    [
      file('shot.png', 'image'),
      file('old.png', 'image', { gone: true }),
      file('spec "v2".pdf', 'pdf', { page_count: 3, textPath: '/store/text.txt' }),
      file('long.pdf', 'pdf', { page_count: 101, note: 'scanned' }),
      file('../漢字\n.txt', 'text'),
    ],
    CLAUDE,
    PLENTY,
  );
  expect(text).toBe(`Look.

<attached_files>
The person attached 5 files. The numbers are the person's own. 1 and 3 are shown inline; open the rest by path.
1. shot.png — /store/shot.png
3. spec "v2".pdf [application/pdf, 3 pages, text version: /store/text.txt] — /store/spec "v2".pdf
4. long.pdf [application/pdf, 101 pages, scanned] — /store/long.pdf
5. ../漢字 .txt [text/plain] — /store/.._漢字 .txt
- old.png [gone: it is no longer stored]
</attached_files>`);
  expect(inline.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'image shot.png',
    'document spec "v2".pdf',
  ]);
});

test('the limit on pages is for all the PDFs together', () => {
  const list = [60, 60, 40].map((page_count, i) => file(`${i + 1}.pdf`, 'pdf', { page_count }));
  const shown = (pages: number) =>
    buildPrompt('', [...list, file('4.png', 'image')], CLAUDE, { ...PLENTY, pages }).inline.map(
      ({ name }) => name,
    );
  expect(shown(100)).toEqual(['1.pdf', '3.pdf', '4.png']);
  expect(shown(40)).toEqual(['3.pdf', '4.png']);
  expect(shown(0)).toEqual(['4.png']);
});

test('with no attachments the text is untouched, and with no text the block stands alone', () => {
  expect(buildPrompt(' as\nit is ', [], CLAUDE, PLENTY)).toEqual({ text: ' as\nit is ', inline: [] });
  const start = (list: Prepared[], accepts = CLAUDE) => buildPrompt('', list, accepts, PLENTY).text;
  const image = file('a.png', 'image');
  expect(start([image, image])).toMatch(
    /^<attached_files>\nThe person attached 2 images\. .* All are shown inline/,
  );
  expect(start([image], { images: false, pdfs: false })).toMatch(
    /attached 1 image\. .* None is shown inline/,
  );
  expect(start([image, file('b.png', 'image', { gone: true })])).toMatch(
    /attached 2 files\. .* 1 is shown inline/,
  );
});

test.each([
  [[6], '6'],
  [[1, 2], '1 and 2'],
  [[1, 2, 3], '1–3'],
  [[1, 3, 4, 5, 6, 9], '1, 3–6 and 9'],
  [[1, 2, 4, 5], '1, 2, 4 and 5'],
])('%j is said as "%s"', (numbers, said) => expect(numberList(numbers)).toBe(said));

test('no budget is ever passed, nothing that would fit is left out, and the first line says truly what went', async () => {
  const budgets = fc.record({
    items: fc.nat(25),
    pages: fc.constantFrom(0, 1, 100),
    bytes: fc.oneof(fc.integer({ min: -5, max: 200 }), fc.integer({ min: 10e6, max: 50e6 })),
  });
  await fc.assert(
    fc.property(
      files,
      fc.record({ images: fc.boolean(), pdfs: fc.boolean() }),
      budgets,
      (list, accepts, budget) => {
        const { text, inline } = buildPrompt('', list, accepts, budget);
        const sent = inline.map((item) => list.findIndex((each) => each.inline === item.file) + 1);
        expect(sent).toEqual(sent.toSorted((a, b) => a - b));
        let [items, bytes, pages] = [0, 0, 0];
        for (const [index, each] of list.entries()) {
          const allowed =
            each.kind === 'image'
              ? accepts.images
              : each.kind === 'pdf' && accepts.pdfs && pages + each.page_count! <= budget.pages;
          const total = bytes + Math.ceil(each.bytes / 3) * 4;
          const fits = items < budget.items && total <= budget.bytes && total <= 20 * MIB;
          expect(sent.includes(index + 1)).toBe(allowed && fits && !each.gone);
          if (sent.includes(index + 1)) [items, bytes] = [items + 1, total];
          if (sent.includes(index + 1) && each.kind === 'pdf') pages += each.page_count!;
        }

        const said = /own\. (.*) (?:is|are) shown inline/.exec(text)![1]!;
        const ranges = said === 'All' ? [`1–${list.length}`] : said === 'None' ? [] : said.split(/, | and /);
        const numbers = ranges.flatMap((range) => {
          const [from, to = from] = range.split('–').map(Number);
          return Array.from({ length: to! - from! + 1 }, (_, offset) => from! + offset);
        });
        expect(numbers).toEqual(sent);
      },
    ),
    SEEDED,
  );
});

test('whatever the names, each file has one line and its own number, and the block closes once', async () => {
  await fc.assert(
    fc.property(files, (list) => {
      const { text } = buildPrompt('', list, CLAUDE, PLENTY);
      const lines = text.split(/[\n\r\v\f\x85\u2028\u2029]/).slice(2, -1);
      const present = list.flatMap(({ gone }, index) => (gone ? [] : [`${index + 1}.`]));
      expect(lines.map((line) => line.split(' ')[0])).toEqual([
        ...present,
        ...list.filter(({ gone }) => gone).map(() => '-'),
      ]);
      expect(text.match(/[<>]/g)).toHaveLength(4);
    }),
    SEEDED,
  );
});

test('any name is short and whole, and as a file stays in its folder on every system', async () => {
  await fc.assert(
    fc.property(names, (name) => {
      const shown = displayName(name);
      expect([shown.length > 0, shown.length <= 120, shown.isWellFormed(), displayName(shown)]).toEqual([
        true,
        true,
        true,
        shown,
      ]);
      for (const paths of [posix, win32]) {
        const stored = fileName(name, paths === win32);
        expect(paths.parse(paths.resolve('/folder', stored))).toMatchObject({
          dir: paths.resolve('/folder'),
          base: stored,
        });
        expect(Buffer.byteLength(stored)).toBeLessThanOrEqual(255);
      }
      expect(fileName(name, true)).not.toMatch(/[\0-\x1f<>:"|?*]|[. ]$|^nul(\.|$)/i);
    }),
    SEEDED,
  );
  expect(fileName(`${'漢'.repeat(200)}.docx`, false)).toMatch(/^漢+…\.docx$/);
  expect([displayName(' \n'), fileName('..', false), fileName('it\'s "ok".md', false)]).toEqual([
    'attachment',
    'attachment',
    'it\'s "ok".md',
  ]);
});
