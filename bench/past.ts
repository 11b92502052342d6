// Listing a folder's 2,000 past conversations and opening one, beside a quiet pane: once with small records only, and
// once with a record of 200 MB for each of two providers. Linux only.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import {
  claudeEntries,
  claudeFile,
  codexEntries,
  codexFile,
  lines,
  writeRecord,
} from '../test/support/agents/records.ts';
import { median, memoryBytes } from './measure.ts';
import { longestWait } from './quiet-pane.ts';
import { type Running, withTandem } from './tandem.ts';

const CONVERSATIONS = Number(process.env.BENCH_CONVERSATIONS ?? 2000);
const LARGE_MB = 200;
const LISTINGS = 20;
const TARGET_MS = 100;
const LEVEL = 1.1;
const SAMPLE_MS = 50;

const turns = (count: number, first: string) =>
  Array.from({ length: 2 * count }, (_, index) => (index % 2 ? 'It is done. '.repeat(400) : first));

/** Gives the ids of the first two, which are the large ones if there are any. */
function writeRecords(home: string, cwd: string, large: boolean): string[] {
  return Array.from({ length: CONVERSATIONS }, (_, index) => {
    const id = randomUUID();
    const texts = turns(large && index < 2 ? 200 : 5, `Task ${index}`);
    const [file, entries] =
      index % 2
        ? [codexFile(home, id), codexEntries(cwd, id, ...texts)]
        : [claudeFile(home, cwd, id), claudeEntries(cwd, ...texts)];
    writeRecord(file, lines(entries));
    let [bytes, parentUuid] = [0, (entries.at(-1) as { uuid?: string }).uuid];
    const wanted = large && index < 2 ? LARGE_MB * 1e6 : 0;
    while (bytes < wanted) {
      const more = claudeEntries(cwd, ...texts);
      const text = lines(
        index % 2 ? entries.slice(1) : more.with(0, { ...more[0]!, parentUuid: parentUuid! }),
      );
      appendFileSync(file, text);
      [bytes, parentUuid] = [bytes + text.length, more.at(-1)!.uuid];
    }
    return id;
  }).slice(0, 2);
}

async function measure({ owner, pid, env }: Running, large: boolean) {
  const cwd = join(realpathSync(env.HOME!), 'shop');
  mkdirSync(cwd);
  const ids = writeRecords(env.HOME!, cwd, large);
  const times: number[] = [];
  const after: number[] = [];
  let peak = 0;
  const list = async () => {
    const sampler = setInterval(() => (peak = Math.max(peak, memoryBytes(pid))), SAMPLE_MS);
    for (let round = 0; round < LISTINGS; round++) {
      const start = performance.now();
      const { conversations } = await owner.get(`past-conversations?${new URLSearchParams({ cwd })}`);
      times.push(performance.now() - start);
      after.push(memoryBytes(pid));
      if (conversations.length !== CONVERSATIONS) throw new Error(`${conversations.length} were listed.`);
    }
    clearInterval(sampler);
  };
  const listing = await longestWait(owner, list);
  const opening = await longestWait(owner, async () => {
    for (const resume of ids) {
      const { block_id } = await owner.post('panes', { view: 'agent', resume });
      const { entries } = await owner.get(`panes/${block_id}/transcript?limit=1`);
      if (!entries[0]?.text.startsWith('It is done.')) throw new Error('Its last reply is not shown.');
    }
  });
  // Memory rises and falls by a tenth with the collector, so halves are compared and not single listings.
  const growth = median(after.slice(LISTINGS / 2)) / median(after.slice(0, LISTINGS / 2));
  console.log(
    `${CONVERSATIONS} conversations, ${large ? `two of ${LARGE_MB} MB` : 'all small'}: listed in ${times[0]!.toFixed(0)} ms, and again in ${times.at(-1)!.toFixed(0)} ms. ` +
      `Longest wait ${listing.toFixed(0)} ms, and ${opening.toFixed(0)} ms while two open (target: under ${TARGET_MS}). ` +
      `Peak memory ${(peak / 1e6).toFixed(0)} MB; ${growth.toFixed(2)}× in the later listings against the earlier`,
  );
  return { peak, met: Math.max(listing, opening) < TARGET_MS && growth <= LEVEL };
}

export async function past(): Promise<boolean> {
  const small = await withTandem('serve', (tandem) => measure(tandem, false));
  const large = await withTandem('serve', (tandem) => measure(tandem, true));
  const ratio = large.peak / small.peak;
  console.log(
    `Peak memory with the large ones against without: ${ratio.toFixed(2)}× (target: at most ${LEVEL}×)`,
  );
  return small.met && large.met && ratio <= LEVEL;
}
