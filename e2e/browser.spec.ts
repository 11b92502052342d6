// The workspace in Chromium, through real nginx, against `tandem serve`.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { screenshot } from '../test/support/attachments/images';
import { Relay } from '../test/support/relay';
import { until } from '../test/support/wait';
import { serve } from './support/agents';
import { PROMPT } from './support/app';
import { axe } from './support/axe';
import { conversationOf } from './support/conversation';
import { test as base, expect } from './support/fixtures';
import { freePort, startNginx } from './support/nginx';
import { startPuppet } from './support/puppet';
import { typeQuickly } from './support/typing';

interface Site {
  origin: string;
  page: Page;
  /** Between nginx and Tandem. */
  relay: Relay;
  /** Opens the workspace with a new link, and gives the shell that has the keyboard. */
  signIn(): Promise<string>;
  cut(): Promise<void>;
  mend(): Promise<void>;
}

const test = base.extend<{ site: Site; webgl: boolean; upgrades: boolean }>({
  // Without it the rows are in the DOM, where they can be read.
  webgl: [false, { option: true }],
  upgrades: [true, { option: true }],
  async site({ unstarted: app, chromium, webgl, upgrades }, use) {
    const [port, upstream] = [await freePort(), await freePort()];
    const origin = `http://127.0.0.1:${port}`;
    app.writeSettings({ 'remote.publicUrl': origin, 'remote.port': upstream });
    await serve(app);
    await app.owner.post('app/welcome', { show: false });
    await app.owner.post('panes', { view: 'term', focus: true });
    const relay = await new Relay(upstream).start();
    const start = () => startNginx(join(app.home, '../nginx'), port, relay.origin, upgrades);
    let stop = await start();
    const context = await chromium.newContext({
      colorScheme: 'dark',
      viewport: { width: 1000, height: 640 },
    });
    const page = (app.page = await context.newPage());
    page.on('pageerror', (error) => app.pageErrors.push(error.stack ?? error.message));
    if (!webgl) await page.addInitScript(withoutWebgl);
    await use({
      origin,
      page,
      relay,
      async signIn() {
        const { code } = await app.owner.post('pairing', { grant: 'owner' });
        await page.goto(`${origin}/workspace#code=${code}`);
        await page.locator('.stage').waitFor();
        return app.focusedShell();
      },
      cut: () => stop(),
      mend: async () => void (stop = await start()),
    });
    await page.close();
    await stop();
    relay.stop();
  },
});

function withoutWebgl(): void {
  const prototype = HTMLCanvasElement.prototype as any;
  const { getContext } = prototype;
  prototype.getContext = function (kind: string, options: unknown) {
    return kind === 'webgl2' ? null : getContext.call(this, kind, options);
  };
}

async function photograph(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: `test-results/screens/browser-${name}.png` });
  expect(
    (await axe(page, { exclude: '.xterm' })).violations.filter(({ impact }) =>
      /serious|critical/.test(impact),
    ),
  ).toEqual([]);
}

for (const [upgrades, carrier] of [
  [true, 'a WebSocket'],
  [false, 'events and posts'],
] as const)
  test.describe(`where nginx ${upgrades ? 'passes' : 'passes no'} upgrades`, () => {
    test.use({ upgrades });

    test(`keys go by ${carrier}, in order, through losses and a break`, async ({ unstarted: app, site }) => {
      const { page, relay } = site;
      const file = (name: string) => readFileSync(join(app.home, name), 'utf8');
      const rows = (shell: string) =>
        app.drawn(shell).evaluate((drawn) =>
          [...drawn.children]
            .map((row) => row.textContent.replaceAll('\u00a0', ' ').trimEnd())
            .join('\n')
            .trimEnd(),
        );

      const used = new Set<string>();
      const note = (by: string, sent: string | Buffer | null) => sent?.includes('input') && used.add(by);
      page.on('request', (request) => note('events and posts', request.postData()));
      page.on('websocket', (socket) => socket.on('framesent', ({ payload }) => note('a WebSocket', payload)));
      const shell = await site.signIn();

      await test.step('1,000 characters arrive in order, though some of them and some replies are lost', async () => {
        await app.enter('clear; head -n 1 > typed');
        const text = Array.from({ length: 250 }, (_, index) => `${String(index).padStart(3, '0')} `).join('');
        for (const [quarter, way] of ([undefined, 'up', 'down', undefined] as const).entries()) {
          const typed = text.slice(quarter * 250, (quarter + 1) * 250);
          relay.losing = way;
          await typeQuickly(page, typed);
          if (way) {
            await expect.poll(() => relay.lost).toBeGreaterThan(0);
            relay.cut();
          }
          await expect
            .poll(async () => (await rows(shell)).replaceAll(/\s/g, ''))
            .toContain(typed.replaceAll(' ', ''));
        }
        await page.keyboard.press('Enter');
        await app.shows(shell, PROMPT);
        expect(file('typed')).toBe(`${text}\n`);
      });

      await test.step('after a break in a flood, the screen is exact and the waiting keys arrive once', async () => {
        await app.enter('until [ -e calm ]; do seq 2000; sleep 0.02; done; echo fin""ished');
        await expect(app.drawn(shell)).toContainText('1999');
        await site.cut();
        await expect(page.getByRole('alert')).toContainText('Reconnecting');
        writeFileSync(join(app.home, 'calm'), '');
        await app.shows(shell, /finished\n\$$/);
        await app.enter('echo once >> waited; echo ba""ck');
        await page.getByRole('button', { name: 'New Tab' }).click();
        await expect(page.getByText('That was not done')).toBeVisible();
        await photograph(page, 'reconnecting');
        await site.mend();
        await app.shows(shell, /back\n\$$/);
        await expect(page.getByRole('alert')).toHaveCount(0);
        await expect.poll(async () => (await rows(shell)) === (await app.shows(shell, PROMPT))).toBe(true);
        expect(file('waited')).toBe('once\n');
      });

      expect([...used]).toEqual([carrier]);
      const token = await page.evaluate(() => localStorage.getItem('tandem.token'));
      expect(relay.requests.join()).not.toContain(token);
    });
  });

test('a browser signs in, sets the size, pastes, drops a file, and is put out', async ({
  unstarted: app,
  site,
}) => {
  const { page, origin } = site;

  await test.step('with a bad code, the page says how to get in', async () => {
    await app.owner.post('pairing', { grant: 'owner' });
    await page.goto(`${origin}/workspace#code=AAAAAAAAAA`);
    await expect(page.getByRole('alert')).toContainText('code');
    await expect(page.getByRole('main')).toContainText('tandem login');
    await photograph(page, 'sign-in');
  });

  const shell = await site.signIn();
  expect(page.url()).toBe(`${origin}/workspace`);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(app.owner.credential);

  await test.step('the browser sets the size', async () => {
    const cols = async () => (await app.owner.get(`shells/${shell}/screen`)).cols;
    const before = await cols();
    await page.setViewportSize({ width: 800, height: 640 });
    await expect.poll(cols).toBeLessThan(before - 15);
  });

  await test.step('paste by key needs no permission; Copy and Paste work from the palette', async () => {
    await app.enter('echo fin""ished');
    await expect(app.drawn(shell)).toContainText('finished');
    await page.evaluate(() => navigator.clipboard.writeText('echo pas""ted'));
    await app.shortcut('V');
    await app.shows(shell, /\$ echo pas""ted$/);
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await app.command('Paste');
    await app.shows(shell, /\$ echo pas""tedecho pas""ted$/);
    await app.shortcut('A');
    await app.shortcut('C');
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain('finished');
    await page.keyboard.press('Control+U');
  });

  await test.step('a dropped file is uploaded, and its path typed', async () => {
    await typeQuickly(page, 'clear; cat ');
    const dataTransfer = await page.evaluateHandle(() => {
      const data = new DataTransfer();
      data.items.add(new File(['from afar\n'], 'note.txt'));
      return data;
    });
    await page.locator('.xterm').dispatchEvent('drop', { dataTransfer });
    await until(
      () => app.shows(shell, 'cat '),
      (screen) => screen.replaceAll('\n', '').includes('.txt'),
    );
    await page.keyboard.press('Enter');
    await app.shows(shell, /^from afar\n\$$/);
  });

  await test.step("Browse… lists the server's folders", async () => {
    mkdirSync(join(app.home, 'code/api'), { recursive: true });
    await page.emulateMedia({ colorScheme: 'light' });
    await page.keyboard.press('Alt+Shift+N');
    await page.getByRole('button', { name: 'Browse…' }).click();
    const chooser = page.getByRole('dialog', { name: 'Choose a folder' });
    await chooser.getByRole('button', { name: 'code' }).click();
    await expect(chooser.getByRole('button', { name: 'api' })).toBeVisible();
    await photograph(page, 'folders');
    await chooser.getByRole('button', { name: 'Choose' }).click();
    await expect(page.getByRole('textbox', { name: 'Folder' })).toHaveValue('~/code');
    await page.keyboard.press('Escape');
  });

  await test.step('the browser asks before Ctrl+W closes the tab', async () => {
    await page.keyboard.down('Control');
    const asked = page.waitForEvent('dialog');
    await page.close({ runBeforeUnload: true });
    await (await asked).dismiss();
    await page.keyboard.up('Control');
  });

  await test.step('a lower grant, and revoking, end it at once', async () => {
    const [{ device_id }] = (await app.owner.get('devices')).devices;
    await app.owner.patch(`devices/${device_id}`, { grant: 'type' });
    await expect(page.getByRole('heading')).toHaveText('This browser does not have full control');
    await expect(page.locator('.xterm')).toHaveCount(0);
    await photograph(page, 'lowered');
    await app.owner.patch(`devices/${device_id}`, { grant: 'owner' });
    await page.getByRole('button', { name: 'Try again' }).click();
    await expect(app.drawn(shell)).toContainText('from afar');
    await app.owner.delete(`devices/${device_id}`);
    await expect(page.getByRole('heading')).toHaveText('This browser was signed out');
  });
});

test("a conversation takes the browser's files, with an extension's private shell, notifications and a restart", async ({
  unstarted: app,
  site,
}) => {
  const { page } = site;
  const puppet = await startPuppet();
  try {
    // A stand-in, since a headless browser has nowhere to show one.
    await page.addInitScript(() => {
      const self = window as any;
      self.notified = [];
      self.Notification = class extends EventTarget {
        static permission = 'default';
        static requestPermission = async () => (self.Notification.permission = 'granted');
        constructor(title: string) {
          super();
          self.notified.push(title);
        }
        close = () => undefined;
      };
    });
    const terminal = await site.signIn();
    await app.owner.patch('settings', { set: { 'agents.acp': { puppet: puppet.command } } });
    const { block_id: id } = await app.owner.post('panes', {
      view: 'agent',
      provider: 'puppet',
      focus: true,
    });
    const { log, say } = conversationOf(app, id);
    const folder = join(app.home, 'app');
    for (const name of ['src', 'node_modules']) mkdirSync(join(folder, name), { recursive: true });
    writeFileSync(join(folder, 'node_modules/x.js'), 'x');
    writeFileSync(join(folder, 'src/shot.png'), screenshot(64, 40));

    await test.step('a folder is chosen and dropped, without its tooling', async () => {
      const names = app.pane(id).locator('.composer .tile-name');
      const choosing = page.waitForEvent('filechooser');
      await page.getByRole('button', { name: 'Attach a folder' }).click();
      await (await choosing).setFiles(folder);
      await expect(names).toHaveText([/shot.png/]);
      writeFileSync(join(folder, 'a.md'), 'a');
      const cdp = await page.context().newCDPSession(page);
      const data = { items: [], files: [folder], dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
        await cdp.send('Input.dispatchDragEvent', { type, x: 500, y: 200, data });
      await expect(names).toHaveText([/shot.png/, /a.md/]);
      await say('Look');
      const turn = await puppet.turn();
      turn.say('Before');
      await expect(log.locator('img')).toHaveJSProperty('naturalWidth', 64);
      await site.cut();
      turn.say(' and after');
      turn.end();
      await site.mend();
      await expect(log).toContainText('Before and after');
    });

    await test.step('a second tab follows the draft, and a key there overwrites nothing', async () => {
      const { composer } = conversationOf(app, id);
      await composer.fill('old');
      const other = await page.context().newPage();
      await other.goto(page.url());
      const itsComposer = other.getByRole('textbox', { name: 'Message', exact: true });
      await expect(itsComposer).toHaveValue('old');
      await say('old');
      (await puppet.turn()).end();
      await composer.fill('new');
      await expect(itsComposer).toHaveValue('new');
      await itsComposer.press('End');
      await itsComposer.press('!');
      await expect(composer).toHaveValue('new!');
      await other.close();
      await composer.fill('');
    });

    await test.step('a private shell', async () => {
      await app.command('Terminal Panel');
      await page.getByRole('tab', { name: 'Your shell' }).click();
      const rows = page.locator('.private-terminal .xterm-rows');
      await expect(rows).toContainText('$');
      await app.enter('echo mine-$((1+1))');
      await expect(rows).toContainText('mine-2');
    });

    await test.step('a pane out of sight offers notifications, and then sends one', async () => {
      await app.owner.post(`panes/${terminal}/status`, { status: 'needs_input' });
      await expect(page).toHaveTitle('(1) Tandem');
      await expect(page.getByRole('button', { name: 'Allow notifications' })).toBeVisible();
      await photograph(page, 'conversation');
      await page.getByRole('button', { name: 'Allow notifications' }).click();
      await app.owner.post(`panes/${terminal}/status`, { status: 'done' });
      await expect.poll(() => page.evaluate(() => (window as any).notified)).toEqual(['bash is done']);
    });

    await test.step('keys that waited through a restart do not reach the new shell', async () => {
      await app.shortcut('1');
      await app.focusedShell(
        (await page.locator('.private-terminal .surface').getAttribute('data-shell')) ?? '',
      );
      await app.shortcut('J');
      const drawer = app.pane(terminal).locator('.drawer .xterm-rows');
      await app.focusedShell(terminal);
      await app.enter('cd /usr; echo kep""t');
      await expect(drawer).toContainText(/kept.*\$/);
      await app.shortcut('ArrowUp');
      await expect(page.locator(`[data-shell="${terminal}"] textarea`)).toBeFocused();
      await app.command('Run Restored Command Again');
      await expect(page.getByText('nothing to run again')).toBeVisible();
      await site.cut();
      await expect(page.getByText('Reconnecting')).toBeVisible();
      await app.enter('echo stale');
      await app.end();
      await serve(app);
      await site.mend();
      await expect(page.getByText('what you typed while it was away was not sent')).toBeVisible();
      await app.shows(terminal, PROMPT);
      await app.enter('echo fre""sh');
      await expect(app.drawn(terminal)).toContainText('fresh');
      await expect(app.drawn(terminal)).not.toContainText('stale');
      await expect(page.locator('.notice')).toHaveCount(1);
      await expect(drawer).toContainText(/kept.*restored.*\$/);
      await drawer.click({ force: true });
      await app.enter('echo in-$PWD');
      await expect(drawer).toContainText('in-/usr');
    });
  } finally {
    puppet.close();
  }
});

test.describe(() => {
  test.use({ upgrades: false });

  test('twenty panes are live at once, on six connections', async ({ unstarted: app, site }) => {
    const first = await site.signIn();
    const command = ['sh', '-c', 'while read -r line; do echo "got $line"; done'];
    await site.page.setViewportSize({ width: 1500, height: 900 });
    // Each round halves the panes that there are, until there are twenty besides the first.
    const panes = [first];
    for (const edge of ['right', 'bottom', 'right', 'bottom', 'right'])
      for (const from of panes.slice(0, 21 - panes.length))
        panes.push((await app.owner.post('panes', { view: 'term', command, from, edge })).block_id);
    const shells = panes.slice(1);
    await expect(app.panes).toHaveCount(21);
    for (const [index, shell] of shells.entries()) {
      await site.page.locator(`[data-shell="${shell}"]`).click();
      await app.enter(`n${index}`);
    }
    for (const [index, shell] of shells.entries())
      await expect(app.drawn(shell)).toContainText(`got n${index}`);
  });
});

test.describe(() => {
  test.use({ webgl: true });

  test('panes draw with WebGL, hidden ones hold no context, and the first outlasts thirty others and a lost context', async ({
    unstarted: app,
    site,
  }) => {
    const { page } = site;
    await page.addInitScript(() => {
      const contexts = ((window as any).contexts = new Set());
      const prototype = HTMLCanvasElement.prototype as any;
      const { getContext } = prototype;
      prototype.getContext = function (kind: string, options: unknown) {
        const context = getContext.call(this, kind, options);
        if (context && kind === 'webgl2') contexts.add(context);
        return context;
      };
    });
    const held = () =>
      page.evaluate(() => [...(window as any).contexts].filter((gl) => !gl.isContextLost()).length);
    await page.setViewportSize({ width: 640, height: 360 });
    const first = await site.signIn();
    const surface = page.locator(`[data-shell="${first}"]`);
    await expect(surface.locator('.xterm')).toHaveAttribute('data-renderer', 'webgl');
    await app.enter(String.raw`clear; printf '\e[48;2;255;0;0m%40s\e[m\n' painted`);
    const showsRed = async () =>
      page.evaluate(
        async (png) => {
          const image = await createImageBitmap(
            new Blob([Uint8Array.from(atob(png), (char) => char.charCodeAt(0))]),
          );
          const context = new OffscreenCanvas(image.width, image.height).getContext('2d')!;
          context.drawImage(image, 0, 0);
          return new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer).includes(
            0xff0000ff,
          );
        },
        (await surface.screenshot()).toString('base64'),
      );
    await expect.poll(showsRed).toBe(true);

    await page.keyboard.press('Alt+Shift+T');
    await app.focusedShell(first);
    await expect(surface.locator('.xterm')).toHaveAttribute('data-renderer', 'dom');
    expect(await held()).toBe(1);
    await page.keyboard.press('Alt+Shift+W');
    await expect(surface.locator('.xterm')).toHaveAttribute('data-renderer', 'webgl');

    // Beside the first, so that its context is the oldest, which is the one that a browser takes away.
    for (let count = 0; count < 30; count++) {
      const { block_id } = await app.owner.post('panes', {
        view: 'term',
        command: ['cat'],
        from: first,
        edge: 'bottom',
      });
      await page.locator(`[data-shell="${block_id}"] [data-renderer=webgl]`).waitFor({ state: 'attached' });
      await app.owner.delete(`panes/${block_id}`);
    }
    await expect(app.panes).toHaveCount(1);
    expect(await held()).toBe(1);
    await expect(surface.locator('.xterm')).toHaveAttribute('data-renderer', 'webgl');
    await expect.poll(showsRed).toBe(true);

    await page.evaluate(() => {
      for (const gl of (window as any).contexts) gl.getExtension('WEBGL_lose_context')?.loseContext();
    });
    await expect(app.drawn(first)).toContainText('painted');
    await app.enter('echo still-$((1+1))');
    await expect(app.drawn(first)).toContainText('still-2');
  });
});
