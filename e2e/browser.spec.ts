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
import { expect, test } from './support/fixtures';
import { freePort, startNginx } from './support/nginx';
import { startPuppet } from './support/puppet';
import { type Given, story } from './support/story';
import { typeQuickly } from './support/typing';

/** Tandem behind nginx, and a page that has yet to sign in. Without `webgl` its rows are in the DOM, and can be read. */
async function startSite({ app, later, withChromium }: Given, { webgl = false, upgrades = true } = {}) {
  const [port, upstream] = [await freePort(), await freePort()];
  const origin = `http://127.0.0.1:${port}`;
  app.writeSettings({ 'remote.publicUrl': origin, 'remote.port': upstream });
  await serve(app);
  await app.owner.post('app/welcome', { show: false });
  await app.owner.post('panes', { view: 'term', focus: true });
  const relay = await new Relay(upstream).start();
  later(() => relay.stop());
  const start = () => startNginx(join(app.home, '../nginx'), port, relay.origin, upgrades);
  let stop = await start();
  later(() => stop());
  const chromium = await withChromium();
  const context = await chromium.newContext({
    colorScheme: 'dark',
    viewport: { width: 1000, height: 640 },
  });
  const page = (app.page = await context.newPage());
  page.on('pageerror', (error) => app.pageErrors.push(error.stack ?? error.message));
  if (!webgl) await page.addInitScript(withoutWebgl);
  return {
    app,
    origin,
    page,
    /** Between nginx and Tandem. */
    relay,
    /** Opens the workspace with a new link, and gives the shell that has the keyboard. */
    signIn: async () => {
      const { code } = await app.owner.post('pairing', { grant: 'owner' });
      await page.goto(`${origin}/workspace#code=${code}`);
      await page.locator('.stage').waitFor();
      return app.focusedShell();
    },
    cut: () => stop(),
    mend: async () => void (stop = await start()),
  };
}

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
    const scene = story(async (given) => {
      const site = await startSite(given, { upgrades });
      const { app, page, relay } = site;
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
      return { app, page, relay, site, shell, file, rows, used };
    });

    test('1,000 characters arrive in order, though some of them and some replies are lost', async () => {
      const { app, page, relay, shell, file, rows } = scene();
      await app.enter('clear; echo rea""dy; head -n 1 > typed');
      await app.shows(shell, /^ready$/);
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

    test('after a break in a flood, the screen is exact and the waiting keys arrive once', async () => {
      const { app, page, site, shell, file, rows } = scene();
      await app.enter('until [ -e calm ]; do seq 2000; sleep 0.02; done; echo fin""ished');
      // Any rows of the flood will do. Their digits run together, unlike those typed above.
      await expect(app.drawn(shell)).toContainText(/\d{20}/);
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

    test(`keys went by ${carrier} alone, and the token was in no address`, async () => {
      const { page, relay, used } = scene();
      expect([...used]).toEqual([carrier]);
      const token = await page.evaluate(() => localStorage.getItem('tandem.token'));
      expect(relay.requests.join()).not.toContain(token);
    });
  });

test.describe('a browser', () => {
  const scene = story(startSite);
  let shell: string;

  test('with a bad code, the page says how to get in', async () => {
    const { app, page, origin } = scene();
    await app.owner.post('pairing', { grant: 'owner' });
    await page.goto(`${origin}/workspace#code=AAAAAAAAAA`);
    await expect(page.getByRole('alert')).toContainText('code');
    await expect(page.getByRole('main')).toContainText('tandem login');
    await photograph(page, 'sign-in');
  });

  test("signing in leaves no code in the address, and no owner's key in the page", async () => {
    const { app, page, origin, signIn } = scene();
    shell = await signIn();
    expect(page.url().replace(/workspace=[\w-]+/, 'workspace')).toBe(
      `${origin}/workspace#workspace&pane=${shell}`,
    );
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(app.owner.credential);
  });

  test('the browser sets the size', async () => {
    const { app, page } = scene();
    const cols = async () => (await app.owner.get(`shells/${shell}/screen`)).cols;
    const before = await cols();
    await page.setViewportSize({ width: 800, height: 640 });
    await expect.poll(cols).toBeLessThan(before - 15);
  });

  test('paste by key needs no permission; Copy and Paste work from the palette', async () => {
    const { app, page } = scene();
    await app.enter('echo fin""ished');
    await expect(app.drawn(shell)).toContainText('finished');
    await page.context().grantPermissions(['clipboard-write']);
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

  test('a dropped file is uploaded, and its path typed', async () => {
    const { app, page } = scene();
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

  test("Browse… lists the server's folders", async () => {
    const { app, page } = scene();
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

  test('the browser asks before Ctrl+W closes the tab', async () => {
    const { page } = scene();
    await page.keyboard.down('Control');
    const asked = page.waitForEvent('dialog');
    await page.close({ runBeforeUnload: true });
    await (await asked).dismiss();
    await page.keyboard.up('Control');
  });

  test('a lower grant, and revoking, end it at once', async () => {
    const { app, page } = scene();
    const { device_id } = (await app.owner.get('devices')).devices[0]!;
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

test.describe('a conversation in a browser', () => {
  const scene = story(async (given) => {
    const puppet = await startPuppet();
    given.later(() => puppet.close());
    const site = await startSite(given);
    const { app, page } = site;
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
    return { app, page, site, puppet, terminal, id, log, say, folder };
  });
  const drawer = () => scene().app.pane(scene().terminal).locator('.drawer .xterm-rows');

  test('a folder is chosen and dropped, without its tooling', async () => {
    const { app, page, id, folder } = scene();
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
  });

  test('a reply goes on through a break in the connection', async () => {
    const { site, puppet, log, say } = scene();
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

  test('a second tab follows the draft, and a key there overwrites nothing', async () => {
    const { app, page, puppet, id, say } = scene();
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

  test("an extension's private shell works", async () => {
    const { app, page } = scene();
    await app.command('Terminal Panel');
    await page.getByRole('tab', { name: 'Your shell' }).click();
    const rows = page.locator('.private-terminal .xterm-rows');
    await expect(rows).toContainText('$');
    await app.enter('echo mine-$((1+1))');
    await expect(rows).toContainText('mine-2');
  });

  test('a pane out of sight offers notifications, and then sends one', async () => {
    const { app, page, terminal } = scene();
    await app.owner.post(`panes/${terminal}/status`, { status: 'needs_input' });
    await expect(page).toHaveTitle('(1) Tandem');
    await expect(page.getByRole('button', { name: 'Allow notifications' })).toBeVisible();
    await photograph(page, 'conversation');
    await page.getByRole('button', { name: 'Allow notifications' }).click();
    await app.owner.post(`panes/${terminal}/status`, { status: 'done' });
    await expect.poll(() => page.evaluate(() => (window as any).notified)).toEqual(['bash is done']);
  });

  test('keys that waited through a restart do not reach the new shell', async () => {
    const { app, page, site, terminal } = scene();
    await app.shortcut('1');
    await app.focusedShell(
      (await page.locator('.private-terminal .surface').getAttribute('data-shell')) ?? '',
    );
    await app.shortcut('J');

    await app.focusedShell(terminal);
    await app.enter('cd /usr; echo kep""t');
    await expect(drawer()).toContainText(/kept.*\$/);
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
  });

  test('a drawer is restored in its folder after that restart', async () => {
    const { app } = scene();
    await expect(drawer()).toContainText(/kept.*restored.*\$/);
    await drawer().click({ force: true });
    await app.enter('echo in-$PWD');
    await expect(drawer()).toContainText('in-/usr');
  });
});

test.describe('many panes where nginx passes no upgrades', () => {
  const scene = story((given) => startSite(given, { upgrades: false }));

  test('twenty panes are live at once, on six connections', async () => {
    const { app, page, signIn } = scene();

    const first = await signIn();
    const command = ['sh', '-c', 'while read -r line; do echo "got $line"; done'];
    await page.setViewportSize({ width: 1500, height: 900 });
    // Each round halves the panes that there are, until there are twenty besides the first.
    const panes = [first];
    for (const edge of ['right', 'bottom', 'right', 'bottom', 'right'] as const)
      for (const from of panes.slice(0, 21 - panes.length))
        panes.push((await app.owner.post('panes', { view: 'term', command, from, edge })).block_id);
    const shells = panes.slice(1);
    await expect(app.panes).toHaveCount(21);
    for (const [index, shell] of shells.entries()) {
      await page.locator(`[data-shell="${shell}"]`).click();
      await app.enter(`n${index}`);
    }
    for (const [index, shell] of shells.entries())
      await expect(app.drawn(shell)).toContainText(`got n${index}`);
  });
});

test.describe('WebGL', () => {
  const scene = story(async (given) => {
    const site = await startSite(given, { webgl: true });
    const { app, page } = site;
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
    return { app, page, first, surface, held, showsRed };
  });

  test('a pane draws with WebGL', async () => {
    const { app, surface, showsRed } = scene();
    await expect(surface.locator('.xterm')).toHaveAttribute('data-renderer', 'webgl');
    await app.enter(String.raw`clear; printf '\e[48;2;255;0;0m%40s\e[m\n' painted`);
    await expect.poll(showsRed).toBe(true);
  });

  test('a hidden pane holds no context', async () => {
    const { app, page, first, surface, held } = scene();
    await page.keyboard.press('Alt+Shift+T');
    await app.focusedShell(first);
    await expect(surface.locator('.xterm')).toHaveAttribute('data-renderer', 'dom');
    expect(await held()).toBe(1);
    await page.keyboard.press('Alt+Shift+W');
    await expect(surface.locator('.xterm')).toHaveAttribute('data-renderer', 'webgl');
  });

  test("the first pane's context outlasts thirty others", async () => {
    const { app, page, first, surface, held, showsRed } = scene();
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
  });

  test('a pane that loses its context draws with the DOM', async () => {
    const { app, page, first } = scene();
    await page.evaluate(() => {
      for (const gl of (window as any).contexts) gl.getExtension('WEBGL_lose_context')?.loseContext();
    });
    await expect(app.drawn(first)).toContainText('painted');
    await app.enter('echo still-$((1+1))');
    await expect(app.drawn(first)).toContainText('still-2');
  });
});
