// The webhook's settings in Electron, against a loopback server.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect } from './support/fixtures';
import { inspect } from './support/inspect';
import { test } from './support/shared-app';

test('the test button uses what has just been typed, and says how it went', async ({ app }) => {
  const server = createServer(({ headers }, response) =>
    response.writeHead(headers.authorization === 'Bearer tk_1' ? 200 : 403, { Connection: 'close' }).end(),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  await app.shortcut('Comma');
  await app.page.getByRole('tab', { name: 'Notifications' }).click();
  const panel = app.page.getByRole('tabpanel', { name: 'Notifications' });
  const send = panel.getByRole('button', { name: 'Send a test' });
  const outcome = panel.getByRole('status');
  await send.click();
  await expect(outcome).toHaveText('Set the webhook’s URL first.');

  await panel
    .getByLabel('Webhook URL', { exact: true })
    .fill(`http://127.0.0.1:${(server.address() as AddressInfo).port}/topic`);
  await send.click();
  await expect(outcome).toContainText('answered 403. Check that the token may publish');
  await inspect(app.page, 'settings-webhook', '#settings-panel-notifications');

  await panel.getByLabel('Webhook token', { exact: true }).fill('tk_1');
  await send.click();
  await expect(outcome).toHaveText(/^The test \(.+\) was sent\./);
  server.close();
});
