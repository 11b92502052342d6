import { pairDevice } from '../test/support/client';
import { FeedReader } from '../test/support/feed-reader';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';

test('the desktop shows who watches a pane and who typed, and one click makes the pane private', async ({
  app,
}) => {
  const { page, owner } = app;
  const pane = await app.focusedShell();
  const [typist, onlooker] = [(await pairDevice(owner, 'type')).client, (await pairDevice(owner)).client];
  const terminal = `/agentmux/viewer/terminals/${pane}`;
  const header = page.locator('.pane-watchers');
  const sidebar = page.getByRole('complementary', { name: 'Workspaces' });

  const feed = await FeedReader.open(typist, `${terminal}/feed`);
  await expect(header).toHaveText('A phone (type) is watching');
  const second = await FeedReader.open(onlooker, `${terminal}/feed`);
  await expect(sidebar.getByLabel('A phone (type), A phone (view) are watching')).toBeVisible();
  await typist.post(`${terminal}/input`, { text: 'echo $((6 * 7))\r' });
  await app.shows(pane, '42');
  await inspect(page, 'watchers');
  second.close();
  await expect(header).toHaveText('A phone (type) is watching');

  await app.choose('Make Private');
  expect((await feed.ended).at(-1)).toMatchObject({ type: 'reset', fields: { reason: 'hidden' } });
  await expect(header).toHaveCount(0);
  await expect(sidebar.getByLabel('Private')).toBeVisible();
  await inspect(page, 'private-pane');
  await page.getByRole('button', { name: 'Private', pressed: true }).click();
  await expect(sidebar.getByLabel('Private')).toHaveCount(0);
  expect((await onlooker.get('/agentmux/viewer/panes')).panes).toHaveLength(1);

  await app.menu('history.open');
  await expect(page.getByRole('row', { name: /echo/ })).toContainText('A phone (type)');
  await inspect(page, 'history-device');
});
