import { cpSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive } from '@test/support/children';
import { driver, filesWith } from '@test/support/history/recorded';
import { endDurables } from '@test/support/machines/leftovers';
import { startTandem, TestTandem } from '@test/support/tandem';

async function original() {
  const [tandem, other] = [await startTandem(), new TestTandem()];
  onTestFinished(async () => {
    await Promise.all([tandem.stop(), other.stop()]);
    for (const { dataFolder } of [tandem, other]) endDurables(join(dataFolder, 'durable'));
  });
  const [plain, durable] = [await tandem.openPane(), await tandem.openPane({ durable: true })];
  await Promise.all([driver(tandem, plain).prompt(), driver(tandem, durable).run('who=original')]);
  const asked = async (at: TestTandem) => {
    await driver(at, durable).run('echo "[${who:-fresh}]"');
    return /\[(\w+)\]\n\$$/.exec(await at.shows(durable, /\[\w+\]\n\$$/))![1];
  };
  return { tandem, other, plain, durable, asked };
}

test.each([
  ['that records its place', {}],
  ['from before that was recorded', { folder: null }],
])("a copy of a data folder %s leaves the original's shells alone", async (_name, changes) => {
  const { tandem, other: copy, plain, durable, asked } = await original();
  tandem.services.store.instance.update(changes);
  const pids = [plain, durable].map((pane) => tandem.shell(pane).pid!);
  cpSync(tandem.dataFolder, copy.dataFolder, { recursive: true });

  await copy.start();
  expect(await asked(copy)).toBe('fresh');
  expect(copy.reports).toEqual([expect.stringContaining('This is a copy')]);
  await copy.owner.delete(`panes/${durable}`);
  await copy.stop();
  expect(pids.map(isAlive)).toEqual([true, true]);
  expect(await asked(tandem)).toBe('original');
});

test('a data folder that was moved keeps its durable shells', async () => {
  const { tandem, other: moved, durable, asked } = await original();
  await tandem.stop();
  rmSync(moved.dataFolder, { recursive: true });
  renameSync(tandem.dataFolder, moved.dataFolder);
  await moved.start();
  await expect.poll(() => moved.shell(durable).durability!.late).toBe(false);
  await moved.owner.post(`shells/${durable}/erase`);
  expect(await asked(moved)).toBe('original');
  await expect.poll(() => filesWith(moved, 'who=original')).toEqual([]);
});
