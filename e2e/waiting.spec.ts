import { PROMPT } from './support/app';
import { expect, test } from './support/fixtures';

test('panes that need the person show it and notify when out of sight, and one shortcut goes to each in turn', async ({
  app,
}) => {
  // There is no notification server or dock here, so stand-ins record what would be shown.
  await app.electron.evaluate(({ app: electron, Notification }) => {
    const dock = ((globalThis as any).dock = { badge: 0, bounces: 0, bounce: () => dock.bounces++ });
    Object.assign(electron, { dock, setBadgeCount: (count: number) => (dock.badge = count) });
    const shown: unknown[] = ((globalThis as any).shown = []);
    Notification.prototype.show = function () {
      shown.push([this.title, this.body]);
      // As macOS does with those of an app that is not signed.
      if (this.body === 'Refused') this.emit('failed', {}, 'not allowed');
    };
  });
  const first = await app.focusedShell();
  const ids: Record<string, string> = {};
  for (const title of ['later', 'earlier'])
    ids[title] = (await app.owner.post('panes', { view: 'term', title })).block_id;
  for (const title of ['earlier', 'later']) {
    await app.shows(ids[title]!, PROMPT);
    await app.owner.post(`shells/${ids[title]}/keys`, { text: `tandem notify Look at ${title}\r` });
    await expect(app.page.getByLabel('Workspaces').getByRole('button', { name: title })).toContainText(
      `Look at ${title}`,
    );
  }
  await expect(app.rows.getByLabel('needs you')).toHaveCount(2);
  expect(await app.electron.evaluate(() => (globalThis as any).shown)).toEqual([
    ['earlier needs you', 'Look at earlier'],
    ['later needs you', 'Look at later'],
  ]);

  const dock = () =>
    app.electron.evaluate(() => [(globalThis as any).dock.badge, (globalThis as any).dock.bounces]);
  expect(await dock()).toEqual([2, 0]);

  await app.shortcut('K');
  expect(await app.focusedShell(first)).toBe(ids.earlier);
  await app.page.keyboard.press('Enter');
  await expect(app.rows.getByLabel('needs you')).toHaveCount(1);
  await app.shortcut('K');
  expect(await app.focusedShell(ids.earlier)).toBe(ids.later);
  await expect.poll(dock).toEqual([1, 0]);

  await app.owner.post(`shells/${first}/keys`, { text: 'tandem notify --status done Refused\r' });
  await expect.poll(dock).toEqual([2, 1]);
  await app.owner.delete(`panes/${first}`);
  await expect.poll(dock).toEqual([1, 1]);
});
