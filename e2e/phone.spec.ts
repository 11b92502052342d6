// Watching a terminal from a phone.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Page } from '@playwright/test';
import { DEVICE_STREAMS } from '../src/main/access/quotas';
import { FeedReader } from '../test/support/feed-reader';
import { screenShows } from '../test/support/wait';
import { serve } from './support/agents';
import { ROOT } from './support/app';
import { openPhone } from './support/browser';
import { withFirefox } from './support/firefox';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { expectSameScreen, watch } from './support/phone';
import { story } from './support/story';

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

test.describe('a large terminal on a phone', () => {
  const scene = story(async ({ app, withChromium }) => {
    await serve(app);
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
  unstarted: app,
  chromium,
}) => {
  await serve(app);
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

test.describe('a phone at its limits', () => {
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

test('Firefox pairs, watches and types', async ({ unstarted: app }) => {
  test.skip(process.platform !== 'linux', 'It drives Debian’s firefox-esr.');
  await serve(app);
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
