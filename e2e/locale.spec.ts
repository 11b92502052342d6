// The app started by itself, as from a desktop's launcher, and not by the `tandem` command.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { until } from '../test/support/wait';
import { ELECTRON, ROOT, SANDBOX_FLAGS } from './support/app';
import { expect, test } from './support/fixtures';

test('in an ASCII locale the window picks a file of any name, and shells keep that locale', async ({
  unstarted: app,
}) => {
  test.skip(process.platform !== 'linux', 'Elsewhere file names do not depend on the locale.');
  const path = join(app.home, '议程.txt');
  writeFileSync(path, 'At noon.');
  // Playwright's own launch attaches Node's debugger, under which the app does not restart itself.
  const child = spawn(ELECTRON, [...SANDBOX_FLAGS, '--remote-debugging-port=0', ROOT], {
    env: { ...app.env, LC_ALL: 'C' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  app.pid = child.pid!;
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  const browser = await chromium.connectOverCDP((await until(() => /ws:\S+(?=\s)/.exec(said), Boolean))![0]);
  const page = (await until(() => browser.contexts()[0]?.pages()[0], Boolean))!;
  await page.locator('.stage').waitFor();

  const session = await page.context().newCDPSession(page);
  const { result } = await session.send('Runtime.evaluate', {
    expression: `window.picker = Object.assign(document.createElement('input'), { type: 'file' })`,
  });
  await session.send('DOM.setFileInputFiles', { objectId: result.objectId!, files: [path] });
  expect(await page.evaluate('picker.files[0]?.text()')).toBe('At noon.');

  app.connect();
  expect(app.pid).toBe(child.pid);
  const [{ block_id: pane }] = (await app.owner.get('panes')).panes;
  await app.owner.post(`shells/${pane}/keys`, { text: 'echo "locale-$LC_ALL-$TANDEM_OWN_LC_ALL."\r' });
  await app.shows(pane, 'locale-C-.');
});
