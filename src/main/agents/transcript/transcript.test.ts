import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { PaneId } from '@shared/ids';
import type { Entry } from '@shared/transcript';
import { scratchFolder } from '@test/support/system/scratch';
import { openStore } from '../../storage/database/store';
import { Transcript } from './transcript';
import { TranscriptWriter } from './writer';

function opener() {
  const store = openStore(join(scratchFolder(), 'tandem.db'));
  onTestFinished(() => store.database.close());
  return (pane: string) => new Transcript(PaneId.parse(pane), store.conversations);
}

test('pages in either direction give every entry once and as it is now, whichever have been stored', async () => {
  const open = opener();
  let panes = 0;
  const step = fc.record({
    act: fc.constantFrom('add', 'append', 'flush'),
    pick: fc.nat(),
    text: fc.string({ unit: 'grapheme' }),
  });
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 40 }), fc.integer({ min: 1, max: 7 }), (steps, limit) => {
      const pane = `pane ${panes++}`;
      const transcript = open(pane);
      const model: Entry[] = [];
      for (const { act, pick, text } of steps) {
        const index = pick % model.length;
        if (act === 'flush') transcript.flush();
        else if (act === 'add' || model.length === 0) model.push(transcript.add({ kind: 'assistant', text }));
        else model[index] = transcript.append(model[index]!, text);
      }
      const [back, forth]: [Entry[], Entry[]] = [[], []];
      for (let more = true; more;) {
        const page = transcript.page({ before: back[0]?.id, limit });
        back.unshift(...page.entries);
        more = page.more;
      }
      for (let more = true; more;) {
        const page = transcript.page({ after: forth.at(-1)?.id ?? 0, limit });
        forth.push(...page.entries);
        more = page.more;
      }
      transcript.close();
      expect([back, forth, open(pane).page({ limit: 100 }).entries]).toEqual([model, model, model]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a tool's huge output keeps its start and its end, and a call that is still running is not forgotten", () => {
  const transcript = opener()('pane');
  const writer = new TranscriptWriter(transcript);
  writer.tool('slow', { name: 'Bash', title: 'two\nlines' });
  for (let index = 0; index < 300; index++) writer.text(String(index), 'assistant', 'more');
  writer.tool('slow', { status: 'done', output: `start${'😀'.repeat(500_000)}end` });
  const [{ text, tool }] = transcript.page({ kind: 'tool', limit: 2 }).entries as any;
  expect([text, tool.status]).toEqual(['two lines', 'done']);
  expect(tool.output).toMatch(/^start.*\n\[…\]\n.*end$/);
  expect([tool.output.length < 66_000, tool.output.isWellFormed()]).toEqual([true, true]);
  transcript.close();
});
