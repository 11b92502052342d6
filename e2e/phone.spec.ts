import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Page } from '@playwright/test';
import { DEVICE_STREAMS } from '../src/main/access/quotas';
import type { Grant } from '../src/shared/api/devices';
import { FeedReader } from '../test/support/feed-reader';
import { screenShows } from '../test/support/wait';
import { serve } from './support/agents';
import { type App, ROOT } from './support/app';
import { openPhone, pairPhone } from './support/browser';
import { withFirefox } from './support/firefox';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { phoneNetwork } from './support/phone-network';
import { story } from './support/story';

/** Opens a pane that no window shows, so that it keeps its size, and watches it from a phone. */
async function watch(app: App, phone: Page, grant: Grant, size = { rows: 24, cols: 80 }) {
  const { block_id } = await app.owner.post('panes', { view: 'term', title: 'watched', ...size });
  phone.on('pageerror', (error) => app.pageErrors.push(String(error)));
  await pairPhone(phone, (await app.owner.post('pairing', { grant })).url);
  await phone.getByRole('link', { name: 'watched' }).tap();
  await expect(phone.locator('.xterm-rows')).toContainText('$');
  const box = phone.getByLabel('Text for the shell');
  const tap = (name: string) => phone.getByRole('button', { name, exact: true }).tap();
  return {
    phone,
    pane: block_id,
    box,
    tap,
    type: (text: string) => app.owner.post(`shells/${block_id}/keys`, { text }),
    row: (text: RegExp) => phone.locator('.xterm-rows > div').filter({ hasText: text }),
    send: async (text: string, button = 'Send') => {
      await box.fill(text);
      await tap(button);
      await expect(phone.locator('textarea.field', { hasText: text })).toHaveCount(0);
    },
  };
}

/** Moves fingers, each from one point to another, and rests them before lifting so that the page does not coast. */
async function drag(phone: Page, ...fingers: [x: number, y: number, toX: number, toY: number][]) {
  const session = await phone.context().newCDPSession(phone);
  const touch = (type: 'touchStart' | 'touchMove', part: number) =>
    session.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: fingers.map(([x, y, toX, toY], id) => ({
        id,
        x: x + (toX - x) * part,
        y: y + (toY - y) * part,
      })),
    });
  await touch('touchStart', 0);
  for (let step = 1; step <= 20; step++) await touch('touchMove', Math.min(1, step / 10));
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

async function expectSameScreen(app: App, phone: Page, shell: string) {
  const plain = (lines: string[]) => lines.map((line) => line.replaceAll('\xa0', ' ').trimEnd());
  await expect(async () => {
    const { lines } = await app.owner.get(`shells/${shell}/screen`);
    expect(plain(await phone.locator('.xterm-rows > div').allTextContents())).toEqual(plain(lines));
  }).toPass();
}

test.describe('a large terminal on a phone', () => {
  const scene = story(async ({ app, withChromium }) => {
    await app.launch();
    await app.focusedShell();
    const chromium = await withChromium();

    const { phone, box, tap, type, row } = await watch(app, await openPhone(chromium), 'type', {
      rows: 50,
      cols: 160,
    });
    const page = phone.getByRole('region', { name: 'Terminal' });
    const width = async () => (await phone.locator('.xterm-screen').boundingBox())!.width;
    return { phone, box, tap, type, row, page, width };
  });

  test('keeps its size, at a font that can be read', async () => {
    const { box, type, row, width } = scene();
    await box.tap();
    await type('seq -f line-%g 70; stty size\r');
    await expect(row(/^50 160$/)).toBeInViewport();
    expect((await width()) / 160).toBeGreaterThanOrEqual(7);
  });

  test('pans to follow the cursor', async () => {
    const { type, page } = scene();
    await type(`: ${'x'.repeat(120)} end`);
    const panned = () => page.evaluate(({ scrollLeft }) => scrollLeft);
    await expect.poll(panned).toBeGreaterThan(400);
    await type('\r');
    await expect.poll(panned).toBe(0);
  });

  test('scrolls back, and stays there while more is printed', async () => {
    const { phone, tap, type, row, page } = scene();
    await expect(row(/^line-1$/)).toHaveCount(0);
    await drag(phone, [200, 70, 200, 830]);
    await expect(row(/^line-1$/)).toBeInViewport();
    const height = () => page.evaluate(({ scrollHeight }) => scrollHeight);
    const before = await height();
    await type('echo more\r');
    await expect.poll(height).toBeGreaterThan(before);
    await expect(row(/^line-1$/)).toBeInViewport();
    await tap('Latest');
    await expect(row(/^more$/)).toBeInViewport();
  });

  test('is pinched larger and fitted to the width, without being resized', async () => {
    const { phone, tap, type, row, width } = scene();
    const natural = await width();
    await drag(phone, [150, 300, 100, 300], [250, 300, 300, 300]);
    await expect.poll(width).toBeGreaterThan(1.5 * natural);
    expect(await phone.evaluate(() => visualViewport!.scale)).toBe(1);
    await tap('Fit to width');
    await expect.poll(width).toBeCloseTo(phone.viewportSize()!.width - 16, 0);
    await type('stty size | tr " " x\r');
    await expect(row(/^50x160$/)).toBeInViewport();
  });

  test('a full-screen menu with a hidden cursor, as Claude Code draws one, stays in view', async () => {
    const { phone, tap, type, row } = scene();
    const menu = String.raw`printf '\e[?1049h\e[?25l\e[45HProceed?\e[46H> Yes\e[47H  No\e[46H'`;
    const moved = String.raw`printf '\e[46H \e[47H>\r'; read; printf '\e[?1049l\e[?25h'`;
    await tap('Fit to width');
    await type(`${menu}; tandem notify 'May I build?'; read -rsn3; ${moved}\r`);
    await expect(phone.getByRole('alert')).toHaveText('May I build?');
    await expect(row(/^\s+No/)).toBeInViewport();
    await inspect(phone, 'phone-question');
    await tap('Down');
    await expect(row(/^>\sNo/)).toBeInViewport();
    await expect(row(/^Proceed/)).toBeInViewport();
    await tap('Enter');
    await expect(row(/^50x160$/)).toBeVisible();
  });

  test('is copied whole', async () => {
    const { phone, tap } = scene();
    await phone.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await tap('Select and copy');
    await tap('Copy all');
    await phone.getByText('Copied.').waitFor();
    expect(await phone.evaluate(() => navigator.clipboard.readText())).toMatch(
      /\nline-1\nline-2\n[^]*\n50x160/,
    );
    await inspect(phone, 'phone-copy');
  });
});

test('a phone that loses the network in a flood comes back to the exact screen', async ({
  app,
  chromium,
}) => {
  const { phone, pane, type, row } = await watch(app, await openPhone(chromium), 'view');
  const link = phone.getByLabel('Connection');
  const stop = join(app.dataFolder, 'stop');
  await type(
    `until [ -e '${stop}' ]; do seq -f "flood-$((++n))-%g" 300; sleep 0.01; done; seq -f missed-%g 10\r`,
  );
  await expect(row(/^flood-/).first()).toBeVisible();
  await phone.context().setOffline(true);
  await expect(link).toHaveText('Reconnecting…');
  writeFileSync(stop, '');
  await screenShows(app.owner, pane, /missed-10\n\$$/);
  await expect(row(/^missed/)).toHaveCount(0);
  await inspect(phone, 'phone-offline');

  const posts: string[] = [];
  phone.on('websocket', (socket) => socket.on('framesent', ({ payload }) => posts.push(String(payload))));
  await phone.context().setOffline(false);
  await expect.poll(() => posts.join().replaceAll('\\', '')).toMatch(/"type":"watch"[^}]*"from":[1-9]/);
  await expect(link).toHaveText('Live');
  await expectSameScreen(app, phone, pane);
  // Notifications link to the address at which a phone last called.
  await expect(() =>
    expect(readFileSync(join(app.dataFolder, 'remote.origin'), 'utf8')).toContain(
      new URL(phone.url()).origin,
    ),
  ).toPass();

  await type('exit 3\r');
  await phone.getByText('Exited with code 3').waitFor();
  await expect(link).toHaveText('Live');
  await app.owner.post(`panes/${pane}/restart`);
  await expect(row(/restarted/)).toBeVisible();
  await expect(link).toHaveText('Live');
});

test.describe('typing on a phone', () => {
  const scene = story(async ({ app, withChromium }) => {
    await app.launch();
    await app.focusedShell();
    const chromium = await withChromium();

    const phone = await openPhone(chromium);
    const network = await phoneNetwork(phone);
    const { pane, box, tap, send, row } = await watch(app, phone, 'type');
    const feed = await FeedReader.open(app.owner, `shells/${pane}/feed?raw=1`);

    return { app, phone, network, pane, box, tap, send, row, feed };
  });

  test("a predictive keyboard's word is typed once", async () => {
    const { app, phone, pane, box, tap } = scene();
    // A predictive keyboard composes the word, commits it at the space, and takes it up again after Backspace.
    const keyboard = await phone.context().newCDPSession(phone);
    const compose = (text: string, replaced = {}) =>
      keyboard.send('Input.imeSetComposition', {
        text,
        selectionStart: text.length,
        selectionEnd: text.length,
        ...replaced,
      });
    await box.tap();
    await compose('l');
    await compose('ls');
    await keyboard.send('Input.insertText', { text: 'ls ' });
    await phone.keyboard.press('Backspace');
    await compose('ls', { replacementStart: 0, replacementEnd: 2 });
    await tap('Type without Enter');
    await expect(box).toHaveValue('');
    await expect(box).toBeFocused();
    await screenShows(app.owner, pane, /^\$ ls$/);
    expect((await app.owner.get(`shells/${pane}/screen`)).cursor.col).toBe(4);
    await tap('Ctrl');
    await tap('Ctrl+U');
  });

  test('the box stays in view above an on-screen keyboard', async () => {
    const { phone, box } = scene();
    // What an on-screen keyboard leaves of the page.
    const whole = phone.viewportSize()!;
    await phone.setViewportSize({ ...whole, height: 420 });
    await expect(box).toBeInViewport({ ratio: 1 });
    await phone.setViewportSize(whole);
  });

  test('text and the key bar drive vim', async () => {
    const { app, phone, pane, tap, send, row } = scene();
    await send('vim -u NONE -N -n notes');
    await expect(row(/"notes"/)).toBeVisible();
    await send('ione');
    await send('two', 'Type without Enter');
    for (const key of ['Up', '4', '7', 'Backspace', '2', 'Esc']) await tap(key);
    await expect(row(/^one42\s*$/)).toBeVisible();
    await expectSameScreen(app, phone, pane);
    await inspect(phone, 'phone-typing');
    await send(':q!');
    await expect(row(/^~/)).toHaveCount(0);
  });

  test('a line whose answer is lost runs once', async () => {
    const { network, send, row } = scene();
    network.lose('answer', 'viewer.input');
    await send('echo once-$((++count))');
    await send('echo total-$count');
    await expect(row(/^total-1$/)).toBeVisible();
  });

  test('a double tap on Send answers only one question', async () => {
    const { phone, box, send, row } = scene();
    await send('read -p "One? " a; read -p "Two? " b; echo "answers-$a-$b"');
    await expect(row(/^One\?/)).toBeVisible();
    await box.fill('y');
    // The second tap comes as soon as the first has been answered, however slow the machine is.
    await phone.getByRole('button', { name: 'Send' }).evaluate(async (button: HTMLElement) => {
      button.click();
      while (document.querySelector<HTMLTextAreaElement>('textarea.field')!.value)
        await new Promise(requestAnimationFrame);
      button.click();
    });
    await send('n');
    await expect(row(/^answers-y-n$/)).toBeVisible();
  });

  test('a password is sent once although its answer is lost, and is asked for again', async () => {
    const { app, phone, network, box, tap, send, row } = scene();
    const ask = 'read -rsp "Password: " word; echo';
    await send(`${ask}; until [ -e go ]; do sleep 0.05; done; ${ask}; echo "got \${#word}"`);
    const form = phone.getByRole('form', { name: 'Password prompt' });
    await form.getByLabel('Password for bash').fill('hunter2-wrong');
    await inspect(phone, 'phone-password');
    network.lose('answer', 'shells.secret');
    await tap('Send');
    await expect(form).toContainText('Sent.');
    await form.getByLabel('Password for bash').fill('hunter2-secret');
    writeFileSync(join(app.home, 'go'), '');
    await expect(form.getByRole('alert')).toContainText('bash asks again');
    await tap('Send');
    await expect(row(/^got 14$/)).toBeVisible();
    await expect(box).toHaveValue('');
  });

  test('the password is in neither the feed nor the data folder', async () => {
    const { app, feed } = scene();
    await feed.carries('got 14');
    expect(feed.bytes.toString()).not.toContain('hunter2');
    feed.close();
    await app.end();
    const stored = readdirSync(app.dataFolder)
      .map((name) => join(app.dataFolder, name))
      .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
      .map((path) => readFileSync(path, 'latin1'))
      .join();
    expect([stored.includes('got 14'), stored.includes('hunter2')]).toEqual([true, false]);
  });
});

test('after a long break a phone says what became of its text, and types nothing late', async ({
  app,
  chromium,
}) => {
  const phone = await openPhone(chromium);
  const network = await phoneNetwork(phone);
  const { box, tap, send, row } = await watch(app, phone, 'type');
  const sendAndLose = async (what: 'call' | 'answer') => {
    await box.fill(`all+=${what}-`);
    network.lose(what, 'viewer.input', { staysDown: true });
    await tap('Send');
    await expect(phone.getByRole('alert')).toContainText('may have arrived');
    await tap('Send');
    await inspect(phone, `phone-lost-${what}`);
    network.mend();
  };
  await sendAndLose('answer');
  await expect(phone.getByRole('alert')).toContainText('did arrive');
  await expect(box).toHaveValue('');
  await sendAndLose('call');
  await expect(phone.getByRole('alert')).toContainText('Not sent');
  await expect(box).toHaveValue('all+=call-');
  await send('echo "<$all>"');
  await expect(row(/^<answer->$/)).toBeVisible();
});

test('a phone watches and types through a proxy that passes no WebSocket', async ({ app, chromium }) => {
  const phone = await openPhone(chromium);
  await phone.routeWebSocket(/./, (socket) => socket.close());
  const { send, row } = await watch(app, phone, 'type');
  await send('seq -f %080g 5000; echo plain-$((6 * 7))');
  await expect(row(/^plain-42$/)).toBeVisible();
});

test.describe("a phone's access", () => {
  const scene = story(async ({ app, withChromium }) => {
    await app.launch();
    await app.focusedShell();
    const chromium = await withChromium();

    const { owner } = app;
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

test.describe('a phone with no window beside it', () => {
  const scene = story(async ({ app, withChromium }) => {
    await serve(app);
    const chromium = await withChromium();
    const { phone, pane, box, row } = await watch(app, await openPhone(chromium), 'type');
    return { app, phone, pane, box, row };
  });

  test('the colours follow the phone while the page renders between frames', async () => {
    const { phone } = scene();
    await phone.context().setOffline(true);
    const rendering = await phone.evaluate(() =>
      window.setInterval(() => dispatchEvent(new Event('offline'))),
    );
    for (let turn = 0; turn < 8; turn++) {
      const colorScheme = turn % 2 ? 'dark' : 'light';
      await phone.emulateMedia({ colorScheme });
      await phone.waitForFunction(
        (wanted) => document.documentElement.dataset.scheme === wanted,
        colorScheme,
      );
    }
    await phone.evaluate((timer) => clearInterval(timer), rendering);
    await phone.context().setOffline(false);
  });

  test('on its side, the keyboard leaves room for the box and the prompt', async () => {
    const { phone, box, row } = scene();
    const upright = phone.viewportSize()!;
    await phone.setViewportSize({ width: upright.height, height: 160 });
    await expect(box).toBeInViewport({ ratio: 1 });
    await expect(row(/^\$/)).toBeInViewport({ ratio: 1 });
    await expect(phone.getByLabel('Connection')).toBeInViewport({ ratio: 1 });
    await phone.setViewportSize(upright);
  });

  test('a stream that is over the limit is refused in Tandem’s words', async () => {
    const { app, phone, pane, box } = scene();
    const address = phone.url();
    const device = app.owner.as(await phone.evaluate(() => localStorage.getItem('tandem.token')!));
    await phone.goto('about:blank');
    const feeds: FeedReader[] = [];
    // The last places come free once Tandem has seen the page go.
    await expect(async () => {
      while (feeds.length < DEVICE_STREAMS)
        feeds.push(await FeedReader.open(device, `/agentmux/viewer/terminals/${pane}/feed`));
    }).toPass();
    const refusal = phone.getByRole('alert').filter({ hasText: `${DEVICE_STREAMS} streams open` });
    await phone.goto(address);
    await expect(refusal).toBeVisible();
    await expect(phone.getByText('cannot be reached')).toHaveCount(0);
    // Room for the list, and none for the terminal.
    feeds.pop()!.close();
    await expect(box).toBeVisible();
    await expect(refusal).toBeVisible();
    await inspect(phone, 'phone-limit');
    for (const feed of feeds) feed.close();
    await expect(phone.getByLabel('Connection')).toHaveText('Live');
    await expect(refusal).toHaveCount(0);
  });

  test('the introduction leaves the workspace room for its panes', async () => {
    const { app, phone } = scene();
    const { device_id } = (await app.owner.get('devices')).devices[0]!;
    await app.owner.patch(`devices/${device_id}`, { grant: 'owner' });
    await phone.goto(new URL('/workspace', phone.url()).href);
    await expect(phone.locator('.welcome')).toBeInViewport({ ratio: 1 });
    expect((await phone.locator('.stage').boundingBox())!.width).toBeGreaterThan(200);
  });
});

test('Firefox pairs, watches and types', async ({ app }) => {
  test.skip(process.platform !== 'linux', 'It drives Debian’s firefox-esr.');
  const { block_id } = await app.owner.post('panes', { view: 'term', title: 'watched' });
  await withFirefox(async (firefox) => {
    await firefox.goto((await app.owner.post('pairing', { grant: 'type' })).url);
    await firefox.click('.primary');
    await firefox.click(`a[href="#pane=${block_id}"]`);
    await firefox.shows('.xterm-rows', '$');
    await app.owner.post(`shells/${block_id}/keys`, { text: 'echo live-$((6 * 7))\r' });
    await firefox.shows('.xterm-rows', 'live-42');
    await firefox.shows('.phone-live', 'Live');
    await firefox.click('textarea.field');
    await firefox.type('echo fox-$((1 + 1))\uE007');
    await firefox.shows('.xterm-rows', 'fox-2');
    // Zod tries eval once as it loads, and does without when the page's policy refuses.
    expect(firefox.errors.filter((error) => !error.includes('blocked a JavaScript eval'))).toEqual([]);
    const picture = join(ROOT, 'test-results/screens/phone-firefox.png');
    mkdirSync(dirname(picture), { recursive: true });
    writeFileSync(picture, await firefox.screenshot());
  });
});
