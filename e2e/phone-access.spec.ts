// Pairing a phone, and what each grant lets it do.
import { serve } from './support/agents';
import { openPhone } from './support/browser';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { phoneNetwork } from './support/phone-network';
import { story } from './support/story';

test.describe("a phone's access", () => {
  const scene = story(async ({ app, withChromium }) => {
    await serve(app);
    const chromium = await withChromium();

    const { owner } = app;
    await owner.post('panes', { view: 'term' });
    const { block_id: pane } = await owner.post('panes', { view: 'term', title: 'migration' });
    const phone = await openPhone(chromium);
    const network = await phoneNetwork(phone);
    const tap = (name: string) => phone.getByRole('button', { name, exact: true }).tap();
    const titles = phone.locator('.phone-row:not(.phone-subrow)');
    const target = { agent_block_id: pane };
    return { owner, pane, phone, network, tap, titles, target };
  });
  let device_id: string;
  /** The shell that the pane's agent has joined. */
  let shell_id: string;

  test('it pairs by a typed code, after a wrong one', async () => {
    const { owner, phone, tap, titles } = scene();
    const { origin, code } = await owner.post('pairing');
    await phone.goto(origin);
    await phone.getByLabel('Device name').fill('Pocket');
    await phone.getByLabel('Pairing code').fill('AAAAA-AAAAA');
    await tap('Pair');
    await expect(phone.getByRole('alert')).toContainText('code');
    await phone.getByLabel('Pairing code').fill(code.toLowerCase().replace(/.{5}/, '$& '));
    await tap('Pair');

    await expect(titles).toHaveText([/bash/, /migration/]);
    const device = (await owner.get('devices')).devices[0]!;
    device_id = device.device_id;
    expect(device.name).toBe('Pocket');
  });

  test('its page can be installed', async () => {
    const { phone } = scene();
    const { errors, data } = await (await phone.context().newCDPSession(phone)).send('Page.getAppManifest');
    expect([errors, JSON.parse(data!).start_url]).toEqual([[], '/phone']);
  });

  test('a pane that needs the person comes first, and a phone that only watches cannot answer', async () => {
    const { owner, phone, titles, target } = scene();
    shell_id = (await owner.post('ptyshell/create', target)).shell_id;
    await owner.post('ptyshell/run', { ...target, command: 'read -rsp "Password: "' });
    await expect(titles).toHaveText([/migration.*waiting for a password/, /bash/]);
    await expect(titles.first().getByLabel('needs you')).toBeVisible();
    await inspect(phone, 'phone-home');
    await phone.getByRole('link', { name: 'migration' }).tap();
    await expect(phone.locator('.xterm-rows')).toContainText('Password:');
    await expect(phone.locator('.phone-typing')).toHaveCount(0);
  });

  test('it is told when it may type, and when a password is no longer wanted', async () => {
    const { owner, phone, tap } = scene();
    await owner.patch(`devices/${device_id}`, { grant: 'type' });
    await expect(phone.getByRole('alert')).toContainText('can now watch, type and answer');
    await tap('Dismiss');
    await phone.getByLabel('Password for bash').fill('half');
    await tap('Ctrl+C');
    await expect(phone.getByRole('alert')).toContainText('no longer waiting');
    await tap('Close');
  });

  test('it is refused while the agent has the lease, takes over, and hands back', async () => {
    const { owner, phone, network, tap, target } = scene();
    // The agent renews its lease just as the phone's text sets out.
    const box = phone.getByLabel('Text for the shell');
    await box.fill('echo mine-$((6 * 7))');
    network.during('viewer.input', async () => {
      const renew = () => owner.post('ptyshell/input', { ...target, shell_id, text: ' ' });
      await expect.poll(renew).toMatchObject({ written: true });
    });
    await tap('Send');
    await expect(phone.getByRole('alert')).toContainText('an agent is using this shell');
    await expect(box).toHaveValue('echo mine-$((6 * 7))');
    await inspect(phone, 'phone-refused');
    await tap('Take over');
    await phone.getByText('You have taken over').waitFor();
    await tap('Send');
    await expect(phone.locator('.xterm-rows')).toContainText('mine-42');
    await tap('Hand back');
    await phone.getByText('Agent has joined this shell').waitFor();
  });

  test('it loses a pane that is made private', async () => {
    const { owner, pane, phone, titles } = scene();
    await owner.patch(`panes/${pane}`, { private: true });
    await phone.getByText('closed or made private').waitFor();
    await expect(phone.locator('.xterm')).toHaveCount(0);
    await phone.goBack();
    await expect(titles).toHaveText([/bash/]);
  });

  test('with full control it is offered the workspace', async () => {
    const { owner, phone } = scene();
    await owner.patch(`devices/${device_id}`, { grant: 'owner' });
    await expect(phone.getByRole('link', { name: 'full workspace' })).toHaveAttribute('href', '/workspace');
  });

  test('once revoked, it forgets its token', async () => {
    const { owner, phone } = scene();
    await owner.delete(`devices/${device_id}`);
    await phone.getByRole('heading', { name: 'access was revoked' }).waitFor();
    expect(await phone.evaluate(() => localStorage.length)).toBe(0);
  });
});
