import type { Browser, Page } from '@playwright/test';
import type { App } from './support/app';
import { openPhone } from './support/browser';
import { expect, test } from './support/fixtures';

/** Opens a pane that no window shows, so that it keeps its size, and watches it from a phone. */
async function watch(app: App, chromium: Browser, size: { rows: number; cols: number }) {
  const { block_id } = await app.owner.post('panes', { view: 'term', title: 'watched', ...size });
  const phone = await openPhone(chromium);
  await phone.goto((await app.owner.post('pairing')).url);
  await phone.getByRole('link', { name: 'watched' }).tap();
  await expect(phone.locator('.xterm-rows')).toContainText('$');
  return {
    phone,
    pane: block_id,
    type: (text: string) => app.owner.post(`shells/${block_id}/keys`, { text }),
    row: (text: RegExp) => phone.locator('.xterm-rows > div').filter({ hasText: text }),
  };
}

/** Drags a finger down the screen, or up it, and rests it before lifting so that the page does not coast. */
async function swipe(phone: Page, from: number, to: number) {
  const session = await phone.context().newCDPSession(phone);
  const touch = (type: 'touchStart' | 'touchMove', y: number) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints: [{ x: 200, y }] });
  await touch('touchStart', from);
  for (let step = 1; step <= 20; step++)
    await touch('touchMove', from + (to - from) * Math.min(1, step / 10));
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

test('a finger scrolls a phone into the scrollback, where it stays while output goes on', async ({
  app,
  chromium,
}) => {
  const { phone, type, row } = await watch(app, chromium, { rows: 24, cols: 80 });
  await type('seq -f line-%g 50\r');
  await expect(row(/^line-50$/)).toBeInViewport();
  await expect(row(/^line-1$/)).toHaveCount(0);

  await swipe(phone, 100, 800);
  await expect(row(/^line-1$/)).toBeInViewport();
  const height = () => phone.locator('.phone-terminal').evaluate((page) => page.scrollHeight);
  const before = await height();
  await type('echo more\r');
  await expect.poll(height).toBeGreaterThan(before);
  await expect(row(/^line-1$/)).toBeInViewport();

  await swipe(phone, 800, 100);
  await expect(row(/^more$/)).toBeInViewport();
  await type('seq -f later-%g 100\r');
  await expect(row(/^later-100$/)).toBeInViewport();
});

test('a phone keeps the cursor of a large terminal in view, and leaves its size alone', async ({
  app,
  chromium,
}) => {
  const { phone, type, row } = await watch(app, chromium, { rows: 100, cols: 160 });
  await type('seq 200; stty size\r');
  await expect(row(/^100 160$/)).toBeInViewport();

  await type(`: ${'x'.repeat(120)} end`);
  await expect(row(/x end/)).toBeVisible();
  const panned = () => phone.locator('.phone-terminal').evaluate((page) => page.scrollLeft);
  await expect.poll(panned).toBeGreaterThan(400);
  await type('\r');
  await expect.poll(panned).toBe(0);
});

test('a phone says that a shell has exited, and follows it again after Restart', async ({
  app,
  chromium,
}) => {
  const { phone, pane, type, row } = await watch(app, chromium, { rows: 24, cols: 80 });
  await type('exit 3\r');
  await expect(phone.getByRole('status')).toHaveText('Exited');
  await app.owner.post(`panes/${pane}/restart`);
  await expect(row(/restarted/)).toBeVisible();
  await expect(phone.getByRole('status')).toHaveText('Live');
});
