import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Page } from '@playwright/test';
import type { Client as Caller } from '../test/support/client';
import { startEngine } from '../test/support/machines/engine';
import { endDurables } from '../test/support/machines/leftovers';
import { BOX, startSshd } from '../test/support/machines/sshd';
import { until } from '../test/support/wait';
import { ROOT } from './support/app';
import { openPhone, pairPhone } from './support/browser';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const TANDEM = join(ROOT, 'bin/tandem.js');

test.describe('a person on a host', () => {
  const scene = story(async ({ app, later }) => {
    const sshd = await startSshd({ passphrase: 'sesame', unknownHost: true });
    later(sshd.stop);
    app.writeSettings(sshd.settings);
    await app.launch();
    const { page } = app;
    const card = page.getByRole('region', { name: 'Approval' });
    return { app, page, sshd, card };
  });
  /** The pane on the host. */
  let pane: string;

  test('the picker lists the hosts, and says when a container engine cannot be reached', async () => {
    const { app, page } = scene();
    await app.command('New Tab on a Host or Container');
    await expect(page.getByRole('option')).toHaveText(['box127.0.0.1', 'behind127.0.0.1']);
    await inspect(page, 'connection-picker', '.palette');
    await page.getByRole('combobox').fill('docker://web');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText(
      'The Docker engine cannot be reached',
    );
  });

  test("ssh's questions about the host key and the passphrase are answered on cards", async () => {
    const { app, page, sshd, card } = scene();
    await page.getByRole('combobox').fill('ssh box');
    await page.keyboard.press('Enter');

    await expect(card).toContainText('SHA256:');
    await inspect(page, 'ssh-host-key', '.approval');
    await card.getByRole('button', { name: 'Trust' }).click();
    await expect(card.getByLabel('Your answer for ssh')).toBeFocused();
    await page.keyboard.type('wrong\nsesame');
    await expect(card.getByRole('alert').last()).toHaveText('ssh asks again.');
    await expect(card.getByRole('button', { name: 'Connect' })).toBeEnabled();
    await inspect(page, 'ssh-passphrase', '.approval');
    await page.keyboard.press('Enter');
    pane = (await app.owner.get('panes')).panes.at(-1)!.block_id;
    await app.shows(pane, /box\$$/);
    await expect(app.pane(pane).locator('.pane-header')).toContainText(`bash${BOX}${sshd.home}`);
  });

  test('a file that is dropped on the pane is copied to the host', async () => {
    const { app, page, sshd } = scene();
    const picture = readFileSync(join(ROOT, 'src/renderer/public/icon-192.png'));
    await page.keyboard.type('grep -ac IEND ');
    await app
      .pane(pane)
      .locator('.xterm')
      .evaluate(
        (element, bytes) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([new Uint8Array(bytes)], 'my shot.png', { type: 'image/png' }));
          element.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
        },
        [...picture],
      );
    await app.shows(pane, `${sshd.temporary}/tandem-paste.`);
    await page.keyboard.press('Enter');
    await app.shows(pane, '\n1\n');
  });

  test('a split opens on the same host', async () => {
    const { app } = scene();
    await app.shortcut('D');
    await expect(app.panes.locator('.pane-header .connection-badge')).toHaveText([BOX, BOX]);
    await app.shows((await app.owner.get('panes')).panes.at(-1)!.block_id, /box\$$/);
  });

  test('a lost connection is made again, with the passphrase from the command line', async () => {
    const { app, page, sshd } = scene();
    sshd.drop();
    await expect(app.pane(pane).getByRole('alert')).toContainText('The connection to box was lost');
    await inspect(page, 'ssh-lost');
    await app.pane(pane).getByRole('button', { name: 'Reconnect' }).click();
    const { approvals } = await until(
      () => app.owner.get('approvals'),
      (all) => all.approvals.length > 0,
    );
    const allow = spawnSync('node', [TANDEM, 'approvals', 'allow', approvals[0]!.id], {
      env: app.env,
      input: 'sesame\n',
    });
    expect(String(allow.stdout)).toBe('Allowed.\n');
    await app.shows(pane, /reconnecting ──\nbox\$$/);
  });
});

test.describe('an agent on a host', () => {
  const scene = story(async ({ app, later }) => {
    const sshd = await startSshd();
    later(sshd.stop);
    later(() => endDurables(join(app.dataFolder, 'durable')));
    app.writeSettings(sshd.settings);
    await app.launch();
    const { page } = app;
    const pane = await app.focusedShell();
    return { app, page, sshd, pane, later };
  });
  /** The pane's agent, and its shell on the host. */
  let allowed: { agent: Caller; shell_id: unknown };

  test('a pane is made durable from its menu', async () => {
    const { app, page, pane } = scene();
    await app.pane(pane).locator('.pane-handle').click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Keep Running After Quit' }).click();
    await expect(app.pane(pane).getByLabel('Keeps running after quit')).toBeVisible();
    await app.shows(pane, /after quit ──\n\$$/);
  });

  test("an agent's first command in a drawer on a host asks the person", async () => {
    const { app, page, pane } = scene();
    await app.command('Open Drawer on a Host or Container');
    await page.getByRole('option', { name: BOX }).click();
    await expect(app.pane(pane).locator('.drawer-bar')).toContainText(BOX);

    const agent = app.owner.as((await app.owner.post(`panes/${pane}/token`)).token);
    const ran = agent.post('ptyshell/run', { command: 'echo ${SSH_CONNECTION:+far}' });
    const card = page.getByRole('region', { name: 'Approval' });
    await expect(card).toContainText('act as you on box?');
    await expect(card.getByRole('button', { name: 'Always' })).toBeEnabled();
    await inspect(page, 'ssh-consent');
    await card.getByRole('button', { name: 'Always' }).click();
    const { output, shell_id } = await ran;
    expect(output).toBe('far');
    allowed = { agent, shell_id };
  });

  test('the consent is listed in settings, and revoking it shuts the agent out', async () => {
    const { app, page } = scene();
    const { agent, shell_id } = allowed;
    await app.menu('connection.manage');
    await expect(page.getByRole('region', { name: 'Agents on hosts' }).getByRole('listitem')).toHaveText(
      /on boxAlways/,
    );
    await page.getByRole('button', { name: /^Revoke/ }).click();
    await expect(page.getByText('None is allowed now.')).toBeVisible();
    expect((await agent.send('POST', 'ptyshell/read', { shell_id })).status).toBe(403);
  });

  test('tandem open --on opens a pane on the host', async () => {
    const { app } = scene();
    const opened = spawnSync('node', [TANDEM, 'open', '--on', BOX, '--cwd', '~', '--json'], { env: app.env });
    const far = JSON.parse(String(opened.stdout)).block_id;
    await app.shows(far, /box\$$/);
  });

  test('over MCP, an agent connects, runs a job there, and is told when it is back on this machine', async () => {
    const { app, sshd, later } = scene();
    const client = new Client({ name: 'Test agent', version: '1' });
    later(() => client.close());
    await client.connect(new StdioClientTransport({ command: 'node', args: [TANDEM, 'mcp'], env: app.env }));
    const tool = async (name: string, input = {}): Promise<string> =>
      ((await client.callTool({ name, arguments: input })) as any).content[0].text;
    expect(await tool('connect')).toContain('box, 127.0.0.1, the person is asked');
    const connected = tool('connect', { connection: BOX });
    const { approvals } = await until(
      () => app.owner.get('approvals'),
      (all) => all.approvals.length > 0,
    );
    await app.owner.post(`approvals/${approvals[0]!.id}`, { allow: true, always: true });
    expect(await connected).toContain('with a shared bash on box.');
    const [, job] = /^Started job (\S+) on box\./.exec(await tool('start_job', { cmd: 'pwd' }))!;
    expect(await tool('wait_for_job', { job, until: 'done' })).toContain(`code 0.\n\n${sshd.home}`);
    expect(await tool('run', { command: 'exit' })).toMatch(/^state: exited/);
    const stray = join(app.home, 'stray');
    expect(await tool('run', { command: `touch ${stray}` })).toMatch(/on this machine.*nothing was done/s);
    expect(await tool('run', { command: `test -e ${stray}` })).toMatch(/^state: done, exit_code: 1/);
  });
});

test.describe('a tool instance', () => {
  const scene = story(async ({ app, later, withChromium }) => {
    const engine = await startEngine();
    later(() => engine.stop());
    const container = await engine.start();
    Object.assign(app.env, engine.env);
    await app.launch();
    const chromium = await withChromium();
    const phone = await openPhone(chromium);
    await pairPhone(phone, (await app.owner.post('pairing', {})).url);
    return { app, chromium, phone, engine, container };
  });

  /** A desktop browser, whose socket the tests can cut and refuse. */
  let page: Page;
  let url: string;
  let [down, attempts, cut] = [false, 0, () => Promise.resolve()];

  test('is added in settings, for the owner and a phone', async () => {
    const { app, container } = scene();

    await app.electron.evaluate(({ shell }) => {
      shell.openExternal = async (url) => void Object.assign(globalThis, { opened: url });
    });
    await app.menu('connection.manage');
    const section = app.page.getByRole('region', { name: 'Tool instances' });
    await section.getByLabel('Name').fill('Web <b>');
    await section.getByLabel('Connection').fill(`docker://${container}`);
    await section.getByRole('button', { name: 'Add' }).click();
    await section.getByLabel('Who may use').selectOption({ label: 'You and Android phone' });
    await inspect(app.page, 'settings-connections', '.settings');
    await section.getByRole('button', { name: 'Open Web' }).click();
    url = await until(() => app.electron.evaluate(() => (globalThis as any).opened as string), Boolean);
  });

  test('opens in a browser', async () => {
    const { chromium } = scene();
    page = await chromium.newPage({ viewport: { width: 900, height: 500 } });
    // So that what it draws can be read.
    await page.addInitScript(() => Object.assign(HTMLCanvasElement.prototype, { getContext: () => null }));

    await page.routeWebSocket(/\/ws\//, (socket) => {
      attempts += 1;
      cut = () => socket.close();
      if (down) void socket.close();
      else socket.connectToServer();
    });
    await page.goto(url);
    const [status, rows] = [page.getByLabel('Status'), page.locator('.xterm-rows')];
    await expect(page.getByRole('heading')).toHaveText('Web <b>');
    await expect(status).toHaveText('Connected');
    await expect(rows).toContainText(/[$#]/);
    await page.keyboard.type('echo see https://example.test/$((6*7)); stty size\n');
    await expect(rows).toContainText(/example\.test\/42\s*2\d 1\d\d/);
    await inspect(page, 'tool-terminal');
  });

  test('tries three times to reconnect, and then offers a button', async () => {
    const status = page.getByLabel('Status');
    [down, attempts] = [true, 0];
    await cut();
    await expect(status).toHaveText('Reconnecting');
    await expect(status).toHaveText('Disconnected');
    expect(attempts).toBe(3);
    await inspect(page, 'tool-lost');
    down = false;
    await page.getByRole('button', { name: 'Reconnect' }).click();
    await expect(status).toHaveText('Connected');
  });

  test('is opened and typed in on a phone', async () => {
    const { phone } = scene();
    await phone.addInitScript(() => Object.assign(HTMLCanvasElement.prototype, { getContext: () => null }));
    await phone.getByRole('link', { name: 'Tool instances' }).click();
    await phone.getByRole('link', { name: /Web <b>/ }).waitFor();
    await inspect(phone, 'tool-list');
    await phone.getByRole('link', { name: /Web <b>/ }).click();
    await expect(phone.getByLabel('Status')).toHaveText('Connected');
    await phone.getByRole('heading').tap();
    await phone.locator('.xterm').tap();
    await expect(phone.locator('.xterm textarea')).toBeFocused();
    await phone.keyboard.type('echo tap-$((6*');
    await phone.getByRole('button', { name: '7', exact: true }).tap();
    await phone.keyboard.type('))');
    await phone.getByRole('button', { name: 'Enter' }).tap();
    await expect(phone.locator('.xterm-rows')).toContainText('tap-42');
    await inspect(phone, 'tool-phone');
  });

  test('tells a phone that its access was revoked', async () => {
    const { app, phone } = scene();
    await app.owner.delete(`devices/${(await app.owner.get('devices')).devices[0]!.device_id}`);
    await expect(phone.getByRole('alert')).toContainText('access was revoked');
    await expect(phone.getByRole('link', { name: 'Pair again' })).toBeVisible();
    await inspect(phone, 'tool-revoked');
  });

  test('says that its container has stopped', async () => {
    const { engine, container } = scene();
    await engine.kill(container);
    await expect(page.getByRole('alert')).toContainText('has stopped');
    await page.getByRole('link', { name: 'All tool instances' }).click();
    await expect(page.getByRole('listitem')).toHaveCount(1);
  });

  test('asks a stranger to sign in', async () => {
    const { chromium } = scene();
    const stranger = await chromium.newPage();
    expect((await stranger.goto(url))!.status()).toBe(401);
    await expect(stranger.getByRole('heading')).toHaveText('Sign in to Tandem');
  });
});
