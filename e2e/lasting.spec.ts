// Nothing is lost, and nothing is left running.
import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { isAlive } from '../test/support/children';
import { until } from '../test/support/wait';
import { type App, ELECTRON, PROMPT, ROOT, SANDBOX_FLAGS } from './support/app';
import { expect, test } from './support/fixtures';

/** Runs a script in the window from the main process, since Playwright gives up on a page that has crashed. */
function inWindow<T>(app: App, script: string): Promise<T | undefined> {
  return app.electron.evaluate(({ BrowserWindow }, source) => {
    const contents = BrowserWindow.getAllWindows()[0]?.webContents;
    return !contents || contents.isCrashed() || contents.isLoading()
      ? undefined
      : contents.executeJavaScript(source);
  }, script);
}

/** The pids of all that this app's shells have started, themselves included. */
function markedProcesses(app: App): number[] {
  return execFileSync('ps', ['axeww', '-o', 'pid=,args='], { encoding: 'utf8', maxBuffer: Infinity })
    .split('\n')
    .filter((line) => line.includes('TANDEM_MARK=') && line.includes(`HOME=${app.home}`))
    .map((line) => Number.parseInt(line));
}

/** Two workspaces, a split, a changed directory, scrollback, a drawer, and vim with the mouse on. */
async function arrange(app: App) {
  mkdirSync(join(app.home, 'deep'));
  const { workspace_id } = await app.owner.post('workspaces', { folder: '/usr', name: 'system' });
  await app.owner.post('panes', {
    view: 'term',
    workspace_id,
    title: 'job',
    command: ['sh', '-c', 'echo ran >> ~/runs; exec sleep 604'],
  });
  const left = await app.focusedShell();
  await app.enter('cd deep; seq -f "line %g" 3000');
  await app.shows(left, /line 3000\n\$$/);
  await app.shortcut('J');
  const drawer = await app.focusedShell(left);
  await app.enter('echo in the draw""er');
  await app.shortcut('D');
  const right = await app.focusedShell(drawer);
  const detached = await app.startProcess('605', (command) => `setsid -f ${command}`);
  await app.enter(`vim -u NONE -N -n -c 'set mouse=a' notes.txt`);
  await expect(app.pane(right).locator('.pane-title')).toHaveText('vim');
  const { panes } = await app.owner.get('panes');
  return {
    left,
    right,
    detached,
    panes,
    boxes: [await app.pane(left).boundingBox(), await app.pane(right).boundingBox()],
  };
}

async function expectRestored(app: App, before: Awaited<ReturnType<typeof arrange>>) {
  const { left, right } = before;
  const lasting = (panes: any[]) =>
    panes.map(({ block_id, workspace_id, cwd }) => ({ block_id, workspace_id, cwd }));
  expect(lasting((await app.owner.get('panes')).panes)).toEqual(lasting(before.panes));
  await expect(app.page.locator('.sidebar-folder')).toHaveText(['Home', 'system']);
  await expect
    .poll(async () => [await app.pane(left).boundingBox(), await app.pane(right).boundingBox()])
    .toEqual(before.boxes);

  await app.shows(left, /── restored ──\n\$$/);
  const { lines } = await app.owner.get(`shells/${left}/screen?scrollback=5000`);
  expect(lines.filter((line: string) => /^line \d+$/.test(line))).toHaveLength(3000);
  await expect(app.pane(left).locator('.drawer')).toContainText(/in the drawer.*restored/);

  // vim's screen and mouse mode are gone, so a click types nothing.
  expect(await app.focusedShell()).toBe(right);
  expect(await app.owner.get(`shells/${right}/screen`)).toMatchObject({ alternate: false });
  await app.page.locator(`[data-shell="${right}"]`).click();
  await app.enter('pwd');
  await app.shows(right, /\n\$ pwd\n.*\/deep\n\$$/);

  // What was running is offered, and runs only when asked.
  expect(readFileSync(join(app.home, 'runs'), 'utf8')).toBe('ran\n');
  await expect(app.pane(right)).toContainText(`Was running vim -u NONE -N -n -c 'set mouse=a' notes.txt`);
  await app.pane(right).getByRole('button', { name: 'Run again' }).click();
  // Not by vim's opening message, which is wiped if the pane grows into the offer's room after it.
  await expect
    .poll(async () => (await app.owner.post('processes')).processes.map(({ command }: any) => command))
    .toEqual([expect.stringMatching(/^vim .* notes\.txt$/)]);
  await app.shows(right, /^~$/m);
  await app.page.getByLabel('Workspaces').getByRole('button', { name: 'job' }).click();
  await app.page.getByRole('button', { name: 'Run again' }).click();
  await expect.poll(() => readFileSync(join(app.home, 'runs'), 'utf8')).toBe('ran\nran\n');
}

test('reloading the window, or a crash of its renderer, leaves every shell running', async ({ app }) => {
  const shell = await app.focusedShell();
  await app.enter('echo sur""vivor');
  const pid = await app.startProcess('606');
  await Promise.all([app.page.waitForEvent('load'), app.menu('window.reload')]);
  await expect(app.drawn(shell)).toContainText('survivor');
  await inWindow(app, `void setTimeout(() => { throw new Error('Out of order'); })`);
  await expect.poll(() => app.pageErrors.splice(0)).toEqual([expect.stringContaining('Out of order')]);
  await expect.poll(() => existsSync(join(app.dataFolder, 'errors.log'))).toBe(true);

  const renderer = () =>
    app.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0]!.webContents.getOSProcessId(),
    );
  const crashed = await renderer();
  process.kill(crashed, 'SIGKILL');
  await until(renderer, (now) => now !== 0 && now !== crashed);
  await expect
    .poll(() => inWindow(app, `document.querySelector('.xterm-rows')?.textContent`))
    .toContain('survivor');
  expect(isAlive(pid)).toBe(true);
  await expect
    .poll(() => readFileSync(join(app.dataFolder, 'errors.log'), 'utf8'))
    .toMatch(/In the window, .*Out of order[^]*The window's process ended \(killed/);
});

test('closing the window keeps the shells, says so once, and a second start brings it back', async ({
  app,
}) => {
  const shell = await app.focusedShell();
  await app.enter('echo sur""vivor');
  const pid = await app.startProcess('607');
  // A native dialog is out of Playwright's reach, so a stand-in records it and takes its first button.
  await app.electron.evaluate(({ dialog }) => {
    const said: unknown[] = ((globalThis as any).said = []);
    dialog.showMessageBox = async (...args: unknown[]) => (
      said.push(args.at(-1)),
      { response: 0, checkboxChecked: false }
    );
  });
  for (let round = 0; round < 2; round++) {
    const closed = app.page.waitForEvent('close');
    await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close());
    await closed;
    expect(isAlive(pid)).toBe(true);
    const [page, second] = await Promise.all([
      app.electron.waitForEvent('window'),
      promisify(execFile)(ELECTRON, [...SANDBOX_FLAGS, ROOT], { env: app.env }),
    ]);
    expect(second.stdout).toContain('already running');
    app.page = page;
    await expect(app.drawn(shell)).toContainText('survivor');
  }
  expect(await app.electron.evaluate(() => (globalThis as any).said)).toEqual([
    expect.objectContaining({
      detail: expect.stringContaining('To get the window back, start Tandem again.'),
    }),
  ]);
});

test('Quit lists what is running and asks; the next start restores everything', async ({ app }) => {
  const before = await arrange(app);
  await app.shortcut('Q');
  await app.page.getByRole('button', { name: 'Cancel' }).click();
  expect(isAlive(before.detached)).toBe(true);

  // The system's own request to quit gets the same question.
  await app.electron.evaluate(({ app: electronApp }) => electronApp.quit());
  const question = app.page.getByRole('dialog', { name: 'Quit Tandem?' });
  await expect(question.getByLabel('Running').getByRole('listitem')).toHaveText([/sleep 604/, /vim/]);
  await expect(question.getByLabel('Detached')).toContainText('sleep 605');
  const { processes } = await app.owner.post('processes');
  await Promise.all([
    app.electron.waitForEvent('close'),
    question.getByRole('button', { name: 'Quit', exact: true }).click({ noWaitAfter: true }),
  ]);
  expect(processes.filter(({ pid }: any) => isAlive(pid))).toEqual([]);

  await app.launch();
  await expect(app.page.locator('.notice')).toHaveCount(0);
  await expectRestored(app, before);
});

test('a request to quit from outside the window brings its question into view', async ({ app }) => {
  await app.startProcess('608');
  await app.electron.evaluate(({ app: electronApp, BrowserWindow }) => {
    BrowserWindow.getAllWindows()[0]!.hide();
    electronApp.quit();
  });
  const showing = () =>
    app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.isVisible());
  await expect.poll(showing).toBe(true);
  await expect(app.page.getByRole('dialog', { name: 'Quit Tandem?' })).toBeVisible();

  // The first answer leaves everything running.
  await expect(app.page.getByRole('button', { name: 'Run in background' })).toBeFocused();
  await Promise.all([
    app.page.waitForEvent('close'),
    app.page.getByRole('button', { name: 'Run in background' }).click({ noWaitAfter: true }),
  ]);
  expect((await app.owner.post('processes')).processes).toMatchObject([{ command: 'sleep 608' }]);
});

test('after kill -9 the next start restores everything, ends the orphans and says how many', async ({
  app,
}) => {
  const before = await arrange(app);
  // A crash may lose the last second, so this is the one wait that has no condition to look for.
  // It is on the app's own timers, so that those that save have fired first, however busy the machine is.
  await app.electron.evaluate(() => new Promise((resolve) => setTimeout(resolve, 1000)));
  await app.end('SIGKILL');
  // Usually only the detached one, but now and then another outlasts its hang-up, and may be there to be ended too.
  const left = markedProcesses(app);
  expect(left).toContain(before.detached);

  await app.launch();
  const counts = left.map((_, index) => index + 1).join('|');
  await expect(app.page.locator('.notice')).toContainText(new RegExp(`has ended (${counts}) process`));
  expect(left.filter(isAlive)).toEqual([]);
  await app.page.getByRole('button', { name: 'Dismiss', exact: true }).click();
  await expect(app.page.locator('.notice')).toHaveCount(0);
  await expectRestored(app, before);
});

test('a full disk shows a warning and leaves the shells working; saving resumes when there is room', async ({
  app,
}) => {
  // A limit on file size makes the app's writes fail as they do on a full disk, and needs no privileges.
  const limitFiles = (bytes: string) =>
    execFileSync('prlimit', ['--pid', String(app.pid), `--fsize=${bytes}:`]);
  const first = await app.focusedShell();
  limitFiles('1');
  await app.enter('echo while fu""ll');
  await expect(app.page.locator('.notice')).toContainText('Tandem cannot save to its database');
  await app.shortcut('D');
  const second = await app.focusedShell(first);
  await app.enter('echo $((6*7))');
  await expect(app.drawn(second)).toContainText('42');

  limitFiles('unlimited');
  await expect(app.page.locator('.notice')).toHaveCount(0);
  await app.end();
  await app.launch();
  await app.shows(first, 'while full');
  await app.shows(second, '42');
});

test('a corrupt database is set aside, and the user is told where', async ({ app }) => {
  await app.end();
  const database = join(app.dataFolder, 'tandem.db');
  const damaged = readFileSync(database).fill(0xa5, 4096, 12_288);
  writeFileSync(database, damaged);

  await app.launch();
  await app.shows(await app.focusedShell(), PROMPT);
  const aside = readdirSync(app.dataFolder).find((name) => /^tandem\.db\.damaged-.*Z$/.test(name))!;
  await expect(app.page.locator('.notice')).toContainText(
    `The damaged file is kept at ${join(app.dataFolder, aside)}`,
  );
  expect(readFileSync(join(app.dataFolder, aside)).equals(damaged)).toBe(true);
  expect(existsSync(database)).toBe(true);
});
