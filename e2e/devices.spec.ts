// Letting devices in and shutting them out: from the dialog, and from the command with no window.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import { Client } from '../test/support/client';
import { serve } from './support/agents';
import { type App, ROOT } from './support/app';
import { openPhone } from './support/browser';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';

const HELLO = '/agentmux/viewer/hello';

/** Follows a pairing link as its page does. */
async function follow(link: string, name: string, fingerprint?: string): Promise<Client> {
  const { origin, hash } = new URL(link);
  const stranger = new Client(origin, undefined, fingerprint?.replaceAll(' ', '').toLowerCase());
  const body = { code: hash.replace('#code=', ''), device_name: name };
  const answer = await stranger.send('POST', '/agentmux/viewer/pair', body, { Origin: origin });
  if (answer.status !== 200) throw new Error(`Pairing gave ${answer.status}.`);
  return stranger.as(answer.body.token);
}

/** Forwards another port of loopback to the local listener, as `ssh -L` does. */
async function tunnel({ owner }: App) {
  const server = createServer((near) => {
    const far = connect(Number(new URL(owner.origin).port), '127.0.0.1');
    pipeline(near, far, near, () => far.destroy());
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { port: (server.address() as AddressInfo).port, close: () => server.close() };
}

test('with no window, login, pair and devices manage access, and an agent can use none of them', async ({
  unstarted: app,
}) => {
  await serve(app);
  const run = (args: string[], env = {}) =>
    promisify(execFile)(process.execPath, [join(ROOT, 'bin/tandem.js'), ...args], {
      env: { ...app.env, ...env },
    });
  const out = async (...args: string[]) => (await run(args)).stdout;
  const fails = (args: string[], stderr: string, env = {}) =>
    expect(run(args, env)).rejects.toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(stderr),
    });

  const { port, close } = await tunnel(app);
  const login = await run(['login', '--port', String(port)]);
  expect(login.stdout).toMatch(new RegExp(`^http://127.0.0.1:${port}/workspace#code=\\w{10}\n$`));
  expect(login.stderr).toContain(`ssh -N -L ${port}:${new URL(app.owner.origin).host} `);
  const browser = await follow(login.stdout, 'Laptop');
  expect(browser.credential).not.toBe(app.owner.credential);
  expect(await browser.get(HELLO)).toMatchObject({ grant: 'owner' });
  await expect(follow(login.stdout, 'Again')).rejects.toThrow('401');
  close();

  const pairing = run(['pair', '--grant', 'type', '--address', '127.0.0.1', '--wait']);
  let shown = '';
  pairing.child.stdout!.on('data', (chunk) => (shown += chunk));
  await expect.poll(() => shown).toMatch(/█▀▀▀▀▀█[^]*can do whatever you can[^]*fingerprint is:\n.{95}\n/);
  const phone = await follow(/https:\S+/.exec(shown)![0], 'Pixel\x1b[2J', /is:\n(.{95})/.exec(shown)![1]);
  expect((await pairing).stdout).toContain('Pixel\ufffd[2J is paired.');

  const { device_id: id } = await phone.get(HELLO);
  expect(await out('devices')).toMatch(/^ID +NAME +GRANT +SEEN\n\w{8} +Laptop +owner +just now\n.* type /);
  expect(JSON.parse(await out('devices', 'grant', id.slice(0, 8), 'view', '--json'))).toMatchObject({
    device_id: id,
  });
  expect(await phone.get(HELLO)).toMatchObject({ grant: 'view' });
  expect(await out('devices', 'revoke', 'laptop')).toBe('Revoked Laptop.\n');
  expect((await app.owner.as(browser.credential).send('GET', HELLO)).status).toBe(401);

  const { block_id } = await app.owner.post('panes', {
    view: 'term',
    command: ['sh', '-c', 'echo "<$TANDEM_TOKEN>"; cat'],
  });
  const token = /<([^>]+)>/.exec(await app.shows(block_id, '>'))![1]!.replaceAll('\n', '');
  const inPane = { TANDEM_URL: app.owner.origin, TANDEM_TOKEN: token, TANDEM_PANE: block_id };
  await Promise.all([
    fails(['pair', '--address', 'tailscale'], '127.0.0.1  This machine only'),
    fails(['devices', 'revoke', 'tablet'], 'No device is called "tablet"'),
    ...[['login'], ['pair'], ['devices'], ['devices', 'grant', id, 'owner']].map((args) =>
      fails(args, 'Only the person may', inPane),
    ),
  ]);
  expect(JSON.parse(await out('devices', '--json')).devices).toMatchObject([
    { device_id: id, grant: 'view' },
  ]);
});

test('the dialog pairs with the chosen grant and address, and changes and revokes a device', async ({
  app,
}) => {
  const { page } = app;
  // With a certificate of the user's own, the listener keeps its TLS, so there are two addresses.
  await app.owner.post('pairing');
  app.writeSettings({
    'remote.publicUrl': 'https://tandem.test',
    'remote.certificate': join(app.dataFolder, 'remote.pem'),
  });
  await expect.poll(async () => (await app.owner.get('settings')).written).toContain('remote.publicUrl');
  await app.menu('phone.pair');
  const dialog = page.getByRole('dialog');
  const link = dialog.getByLabel('Pairing link');
  await expect(link).toHaveText(/^https:\/\/tandem\.test\/phone#code=/);
  await dialog.getByLabel('Address').selectOption({ index: 1 });
  await expect(link).toHaveText(/^https:\/\/127\.0\.0\.1:/);
  app.writeSettings({});
  await expect.poll(async () => (await app.owner.get('settings')).written).toHaveLength(1);
  const forWatching = await link.innerText();

  await dialog.getByRole('radio', { name: 'Watch', exact: true }).press('ArrowRight');
  await expect(dialog).toContainText('A device that can type can do whatever you can');
  await expect(link).not.toHaveText(forWatching);
  const fingerprint = await dialog.getByLabel('Certificate fingerprint').innerText();
  await expect(follow(forWatching, 'Early', fingerprint)).rejects.toThrow('401');
  const phone = await follow(await link.innerText(), 'Pixel', fingerprint);
  await expect(dialog.getByRole('status')).toHaveText('Pixel is paired.');
  await inspect(page, 'pair-done', '.pair-dialog');
  const grant = dialog.getByLabel('What Pixel may do');
  await expect(grant).toHaveValue('type');
  await grant.selectOption('Watch');
  await expect.poll(() => phone.get(HELLO)).toMatchObject({ grant: 'view' });

  await dialog.getByRole('button', { name: 'New code' }).click();
  await expect(dialog.getByRole('timer')).toHaveText(/for [12]:\d\d more/);
  await inspect(page, 'pair-offer', '.pair-dialog');
  await app.owner.post('pairing');
  await expect(dialog.getByRole('status')).toContainText('replaced by a newer one');
  await dialog.getByRole('button', { name: 'Revoke Pixel' }).click();
  await expect(dialog).toContainText('None yet');
  expect((await phone.send('GET', HELLO)).status).toBe(401);

  await dialog.getByRole('button', { name: 'New code' }).click();
  const code = (await dialog.getByLabel('Pairing code').innerText()).replace('-', '');
  await page.keyboard.press('Escape');
  await expect.poll(() => app.owner.post('pairing/status', { code })).toMatchObject({ state: 'cancelled' });
});

test('in a browser, the dialog pairs another device and asks before locking itself out', async ({
  unstarted: app,
  chromium,
}) => {
  await serve(app);
  const { port, close } = await tunnel(app);
  const url = new URL((await app.owner.post('pairing', { grant: 'owner', local: true })).url);
  url.port = String(port);
  const page = await chromium.newPage();
  await page.goto(url.href);
  await page
    .locator('.sidebar')
    .getByRole('button', { name: /phone|device|browser/i })
    .click();
  const dialog = page.getByRole('dialog');
  const fingerprint = await dialog.getByLabel('Certificate fingerprint').innerText();
  await follow(await dialog.getByLabel('Pairing link').innerText(), 'Pixel', fingerprint);
  await expect(dialog.getByRole('status')).toHaveText('Pixel is paired.');

  const own = dialog.getByRole('listitem').filter({ hasText: 'This browser' });
  await expect(own.getByRole('combobox')).toBeDisabled();
  await own.getByRole('button').click();
  await inspect(page, 'pair-browser', '.pair-dialog');
  expect((await app.owner.get('devices')).devices).toHaveLength(2);
  await own.getByRole('button', { name: 'Lock this browser out' }).click();
  await expect.poll(async () => (await app.owner.get('devices')).devices).toMatchObject([{ name: 'Pixel' }]);
  close();
});

test("signing in again replaces a browser's device, and a phone is sent to its own page", async ({
  unstarted: app,
  chromium,
}) => {
  await serve(app);
  const link = async () => (await app.owner.post('pairing', { grant: 'owner', local: true })).url;
  const ids = async () => (await app.owner.get('devices')).devices.map(({ device_id }: any) => device_id);
  const page = await chromium.newPage();
  await page.goto(await link());
  await page.locator('.sidebar').waitFor();
  const [first] = await ids();
  await page.goto(await link());
  await expect.poll(ids).toEqual([expect.not.stringMatching(first)]);

  const phone = await openPhone(chromium);
  await phone.goto(await link());
  await expect(phone.getByRole('button', { name: 'Pair', exact: true })).toBeVisible();
  expect(new URL(phone.url()).pathname).toBe('/phone');
});
