import { expect, test } from 'vitest';
import { withMachines } from '@test/support/machines/with-machines';
import { TestPage } from '@test/support/page';
import { PROMPT, startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

const shown = (page: TestPage): string => page.stream.events.map(({ bytes }) => bytes).join('');

async function start() {
  const machines = await withMachines();
  const there = await startTandem();
  const id = await machines.add(there.dataFolder);
  return { ...machines, there, open: () => TestPage.open(machines.here.owner, 'workspace', id) };
}

test('two pages share a machine, a hidden view is sent no output, and a lost machine takes no keys', async () => {
  const { sshd, there, open, becomes } = await start();
  const [pages, shells] = [
    [await open(), await open()],
    [await there.openPane(), await there.openPane()],
  ];
  const [first, second] = pages as [TestPage, TestPage];
  for (const [index, page] of pages.entries()) {
    await there.shows(shells[index]!, PROMPT);
    await page.send(
      { type: 'attach', view: 1, shell: shells[index]! },
      { type: 'input', view: 1, data: `echo page$((${index}))\r` },
    );
    await there.shows(shells[index]!, `page${index}\n`);
  }
  await first.send({ type: 'show', view: 1, size: { rows: 10, cols: 50 } });
  await until(
    () => shown(first),
    (text) => text.includes('page0'),
  );
  await second.call('panes.list');
  expect([shown(second), shown(first).includes('page1')]).toEqual(['', false]);

  sshd.refuse(true);
  sshd.drop();
  await becomes('lost');
  await first.send({ type: 'input', view: 1, data: 'echo typed\r' });
  expect(await first.call('panes.list')).toMatchObject({
    error: expect.stringContaining('is not connected'),
  });
  expect(first.all('refused')).toMatchObject([{ view: 1, reason: 'disconnected' }]);
  await there.type(shells[0]!, 'echo mis""sed\r');
  sshd.refuse(false);
  await until(
    () => shown(first),
    (text) => text.includes('missed'),
  );
  expect(await there.shows(shells[0]!, 'missed')).not.toContain('typed');
});

test("the window's settings are changed here, and the rest there", async () => {
  const { here, there, open } = await start();
  const page = await open();
  await page.call('settings.update', { set: { 'font.size': 20, 'shell.durable': true } });
  const both = [
    here.services.settings.values,
    there.services.settings.values,
    (page.state as any).settings.values,
  ];
  expect(both.map((values) => [values['font.size'], values['shell.durable']])).toEqual([
    [20, false],
    [13, true],
    [20, true],
  ]);
});
