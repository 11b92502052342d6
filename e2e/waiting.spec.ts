import { PROMPT } from './support/app';
import { expect, test } from './support/fixtures';

test('panes that need the person show it and notify when out of sight, and one shortcut goes to each in turn', async ({
  app,
}) => {
  // There is no notification server here, so a stand-in records what would be shown.
  await app.electron.evaluate(({ Notification }) => {
    const shown: unknown[] = ((globalThis as any).shown = []);
    Notification.prototype.show = function () {
      shown.push([this.title, this.body]);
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

  await app.shortcut('K');
  expect(await app.focusedShell(first)).toBe(ids.earlier);
  await app.page.keyboard.press('Enter');
  await expect(app.rows.getByLabel('needs you')).toHaveCount(1);
  await app.shortcut('K');
  expect(await app.focusedShell(ids.earlier)).toBe(ids.later);
});
