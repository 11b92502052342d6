import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../test/support/wait';
import { PROMPT, ROOT } from './support/app';
import { openPhone, pairPhone } from './support/browser';
import { expect } from './support/fixtures';
import { test } from './support/shared-app';

test('the window is sandboxed, has no Node, and runs no script that is not in the build', async ({ app }) => {
  const preferences = await app.electron.evaluate(({ BrowserWindow }) =>
    (BrowserWindow.getAllWindows()[0]!.webContents as any).getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  const found = await app.page.evaluate(async () => {
    const script = Object.assign(document.createElement('script'), { textContent: 'window.injected = true' });
    document.body.append(script);
    return {
      globals: ['require', 'process', 'injected'].filter((name) => name in window),
      popup: window.open('about:blank'),
      location: (await navigator.permissions.query({ name: 'geolocation' })).state,
    };
  });
  expect(found).toEqual({ globals: [], popup: null, location: 'denied' });
  await expect.poll(() => app.pageErrors.splice(0).join()).toContain('Content Security Policy');
});

test('vim and htop run in tabs and splits', async ({ app }) => {
  const first = await app.focusedShell();
  await app.enter('vim -u NONE -N note.txt');
  await expect(app.drawn(first)).toContainText('"note.txt"');
  await app.page.keyboard.type('ihello from vim');
  await app.page.keyboard.press('Escape');

  await app.shortcut('D');
  const second = await app.focusedShell(first);
  await app.enter('htop');
  await expect(app.drawn(second)).toContainText('Load average');
  await expect(app.panes).toHaveCount(2);

  await app.shortcut('T');
  await app.focusedShell(second);
  await expect(app.panes).toHaveCount(1);
  await app.shortcut('[');
  await app.page.locator(`[data-shell="${first}"]`).click();
  await app.enter(':wq');
  await app.shows(first, PROMPT);
  expect(readFileSync(join(app.home, 'note.txt'), 'utf8')).toBe('hello from vim\n');
});

test('wide characters take two columns, and a character split between writes arrives whole', async ({
  app,
}) => {
  const shell = await app.focusedShell();
  writeFileSync(join(app.home, 'wide'), '✅|\n漢|\n👍🏽|\nab|\n');
  await app.enter(`clear; cat wide; printf 'A\\xe2'; read -rs; printf '\\x94\\x80B\\n'`);
  await app.shows(shell, /ab\|\nA$/);
  await app.page.keyboard.press('Enter');
  await expect(app.drawn(shell)).toContainText('A─B');

  const columns = () =>
    app.drawn(shell).evaluate((rows) => {
      const barOffsets = [...rows.children].slice(0, 4).map((row) => {
        const text = [...row.querySelectorAll('span')].find((span) =>
          span.textContent.includes('|'),
        )?.firstChild;
        if (!text) return NaN;
        const range = new Range();
        range.setStart(text, text.textContent!.indexOf('|'));
        range.setEnd(text, text.textContent!.indexOf('|') + 1);
        return range.getBoundingClientRect().left - rows.getBoundingClientRect().left;
      });
      return barOffsets.map((offset) => Math.round((offset / barOffsets[3]!) * 2) + 1);
    });
  await expect.poll(columns).toEqual([3, 3, 3, 3]);
});

test('a view that is scrolled up stays where it is while a program prints', async ({ app }) => {
  const shell = await app.focusedShell();
  await app.enter('seq 1 300; until [ -e go ]; do sleep 0.05; done; seq 301 900');
  await expect(app.drawn(shell)).toContainText('300');
  const top = app.drawn(shell).locator('> div').first();
  const before = await top.innerText();
  await app.page.keyboard.press('Shift+PageUp');
  await expect(top).not.toHaveText(before);
  const scrolledTo = await top.innerText();
  const slider = app.page.locator('.xterm-scrollbar.xterm-vertical .xterm-slider');
  const sliderHeight = () => slider.evaluate((element) => element.getBoundingClientRect().height);
  const height = await sliderHeight();

  writeFileSync(join(app.home, 'go'), '');
  await app.shows(shell, /900\n\$$/);
  await expect.poll(sliderHeight).toBeLessThan(height / 2);
  await expect(top).toHaveText(scrolledTo);
});

test('a query gets exactly one answer with a window and a phone watching', async ({ app, chromium }) => {
  const shell = await app.focusedShell();
  const phone = await openPhone(chromium);
  await pairPhone(phone, (await app.owner.post('pairing')).url);
  await phone.getByRole('link', { name: 'bash' }).tap();
  await expect(phone.locator('.xterm-rows')).toContainText('$');

  const queries = String.raw`\e[6n\e[c\e]11;?\a\e[>c\e[?u\e[14t\e[?2004$p\e[>q\e[?996n`;
  await app.enter(`clear; stty -echo; printf '${queries}'; echo ask""ed; head -n 1 > answers; stty echo`);
  await expect(app.drawn(shell)).toContainText('asked');
  await expect(phone.locator('.xterm-rows')).toContainText('asked');
  await app.page.keyboard.press('Enter');
  await app.shows(shell, PROMPT);
  expect(readFileSync(join(app.home, 'answers'), 'utf8').replaceAll('\x1b', '⎋')).toMatch(
    /^⎋\[1;1R⎋\[\?62;4;22c⎋]11;rgb:1515\/1717\/1c1c(\x07|⎋\\)⎋\[>0;276;0c⎋\[\?0u⎋\[4;\d+;\d+t⎋\[\?2004;2\$y⎋P>\|[^⎋]+⎋\\⎋\[\?997;1n\n$/,
  );
});

test('a flood reaches the view, and Ctrl+C brings the prompt back', async ({ app }) => {
  const shell = await app.focusedShell();
  // 15 MB, nearly twice what a log keeps, and then short lines without end.
  await app.enter('seq -f %099g 150000; yes flood');
  await expect(app.drawn(shell)).toContainText('floodflood', { timeout: 60_000 });
  await app.page.keyboard.press('Control+C');
  await app.shows(shell, PROMPT);
  await app.enter('echo calm-$((1+1))');
  await expect(app.drawn(shell)).toContainText('calm-2');
});

// The Electron that the tests can get has no WebGL, so the same page runs in Chromium, with its bridge relayed
// to the real window's.
test('a view draws with WebGL while it shows, and with the DOM after losing the context', async ({
  app,
  chromium,
}) => {
  const shell = await app.focusedShell();
  const page = await chromium.newPage();
  await page.route('**/*', (route) =>
    route.fulfill({ path: join(ROOT, 'out/renderer', new URL(route.request().url()).pathname) }),
  );
  await app.page.exposeFunction('relay', (message: unknown) =>
    page.evaluate((down) => (window as any).listener(down), message).catch(() => undefined),
  );
  await page.exposeFunction('bridge', (method: string, args: unknown[]) =>
    app.page.evaluate(
      ({ method, args }) =>
        (window as any).tandem[method](...(method === 'open' ? [...args, (window as any).relay] : args)),
      { method, args },
    ),
  );
  await page.addInitScript(() => {
    const self = window as any;
    const relayed =
      (method: string) =>
      (...args: unknown[]) =>
        self.bridge(method, args);
    self.tandem = { post: relayed('post'), desktop: relayed('desktop'), listen() {} };
    self.tandem.open = (id: string, _machine: unknown, listener: unknown) => (
      (self.listener = listener),
      self.bridge('open', [id, undefined])
    );
  });
  await page.goto(`${app.owner.origin}/index.html`);

  const surface = page.locator(`[data-shell="${shell}"]`);
  await expect(surface.locator('.xterm')).toHaveAttribute('data-renderer', 'webgl');
  const before = await surface.screenshot();
  await page.keyboard.type(`printf '\\e[41m%60s\\e[m\\n' painted\n`);
  await app.shows(shell, /painted\n\$$/);
  await until(
    () => surface.screenshot(),
    (after) => !after.equals(before),
  );

  await page.getByRole('button', { name: 'New Tab' }).click();
  await expect(surface.locator('.xterm')).toHaveAttribute('data-renderer', 'dom');
  await page.locator('.row-main').first().click();
  await expect(surface.locator('.xterm')).toHaveAttribute('data-renderer', 'webgl');

  await surface.evaluate((element) => {
    for (const canvas of element.querySelectorAll('canvas')) {
      canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext();
    }
  });
  await expect(surface.locator('.xterm-rows')).toContainText('painted');
});
