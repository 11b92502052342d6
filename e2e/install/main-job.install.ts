// Each kind of install, used as a person would. Nothing that it runs comes from the checkout.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { _electron } from '@playwright/test';
import { makePdf } from '../../test/support/attachments/documents';
import { HEIC, screenshot } from '../../test/support/attachments/images';
import { japanesePdf } from '../../test/support/attachments/pdfs';
import { BOX, startSshd } from '../../test/support/machines/sshd';
import { until } from '../../test/support/wait';
import { App, ROOT, SANDBOX_FLAGS } from '../support/app';
import { openPhone, pairPhone } from '../support/browser';
import { expect, test } from '../support/fixtures';
import { type Install, INSTALLS } from './installs';
import { shownPane } from './shown-pane';
import { startWayland } from './wayland';

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

for (const [name, makeInstall] of Object.entries(INSTALLS)) {
  test.describe.serial(name, () => {
    let scratch: string;
    let install: Install;
    const started: ChildProcess[] = [];

    const tandem = async ({ env, home }: App, ...args: string[]) =>
      (await promisify(execFile)(install.command, args, { env, cwd: home })).stdout;

    function start({ env, home }: App, ...args: string[]) {
      started.push(spawn(install.command, args, { env, cwd: home, stdio: 'ignore' }));
    }

    async function startInstance(app: App, ...args: string[]) {
      start(app, ...args);
      await until(() => existsSync(join(app.dataFolder, 'instance.json')), Boolean);
      app.connect();
    }

    async function endStarted() {
      for (const child of started.splice(0).toReversed()) if (child.kill()) await once(child, 'exit');
    }

    test.beforeAll(() => {
      scratch = realpathSync(mkdtempSync(join(tmpdir(), 'tandem-install-')));
      install = makeInstall(scratch);
    });
    test.afterEach(endStarted);
    test.afterAll(() => rmSync(scratch, { recursive: true, force: true }));

    test('stands alone, with an icon and no development package, and satisfies the doctor', async ({
      unstarted,
    }) => {
      const has = (path: string) => existsSync(join(install.folder, path));
      expect(realpathSync(install.folder)).toBe(install.folder);
      expect(['resources/icon.png', 'src', 'e2e'].filter(has)).toEqual(['resources/icon.png']);
      // These two come with runtime packages.
      const tools = Object.keys(manifest.devDependencies).filter(
        (tool) => !['@types/node', '@xterm/xterm'].includes(tool),
      );
      expect(tools.filter((tool) => has(`node_modules/${tool}`))).toEqual([]);
      // From Electron 45, a sandboxed preload script has none of Node's globals or modules.
      expect(readFileSync(join(install.folder, 'out/preload/index.cjs'), 'utf8')).not.toMatch(
        /\b(Buffer|setImmediate|clearImmediate)\b|require\((?!"electron"\))/,
      );
      expect(await tandem(unstarted, '--version')).toBe(`${manifest.version}\n`);
      expect(await tandem(unstarted, 'doctor')).toContain('No problems.');
    });

    test('a person and an MCP agent share a shell, while a phone watches', async ({
      unstarted: app,
      chromium,
    }) => {
      const [executablePath, ...args] = install.window;
      app.electron = await _electron.launch({
        executablePath,
        args: [...SANDBOX_FLAGS, ...args],
        env: app.env,
        cwd: app.home,
      });
      const page = (app.page = await app.electron.firstWindow());
      page.on('pageerror', (error) => app.pageErrors.push(error.message));
      await page.locator('.stage').waitFor();
      app.connect();
      await app.owner.post('app/welcome', { show: false });
      await page.locator('.welcome').waitFor({ state: 'detached' });
      await app.panes.locator('.xterm').click();
      const pane = await app.focusedShell();
      const { credential } = await app.agentOf(pane);

      await page.getByRole('button', { name: 'Open or Fold Drawer' }).click();
      const shell = await app.focusedShell(pane);
      await app.enter('WORD=from-the-person; (exit 7)');
      await app.shows(shell, /7\)\n\$$/);

      const phone = await openPhone(chromium);
      await pairPhone(phone, (await app.owner.post('pairing', { grant: 'view' })).url);
      await phone.getByRole('link', { name: 'Shared shell' }).tap();
      await expect(phone.locator('.xterm-rows')).toContainText('WORD=from-the-person');

      const agent = new Client({ name: 'Test agent', version: '1' });
      await agent.connect(
        new StdioClientTransport({
          command: join(app.dataFolder, 'bin/tandem'),
          args: ['mcp'],
          env: { TANDEM_URL: app.owner.origin, TANDEM_TOKEN: credential! },
          cwd: app.home,
        }),
      );
      const answer = await agent.callTool({
        name: 'run',
        arguments: { command: 'echo "agent sees $WORD"; (exit 3)' },
      });
      await agent.close();
      expect(JSON.stringify(answer)).toContain('agent sees from-the-person');
      await expect(app.drawn(shell)).toContainText('agent sees from-the-person');
      await expect(phone.locator('.xterm-rows')).toContainText('agent sees from-the-person');

      // Only the shell's hooks can have told the exit codes.
      expect((await app.owner.get(`shells/${shell}/commands`)).commands).toMatchObject([
        { command: 'WORD=from-the-person; (exit 7)', exit_code: 7 },
        { exit_code: 3 },
      ]);
    });

    test("`tandem` opens the app, whose panes' command, decoder and extensions work", async ({
      unstarted: app,
    }) => {
      await startInstance(app);
      await app.owner.post('app/show');
      expect(await tandem(app, 'run', 'tandem --version')).toContain(manifest.version);
      expect(await tandem(app, 'run', 'tandem doctor')).toContain('The API answers');

      const upload = async (file: string, body: Buffer) => {
        const url = `${app.owner.origin}/api/v1/attachments/upload?name=${file}`;
        const headers = { 'X-AuthKey': app.owner.credential! };
        return (await fetch(url, { method: 'POST', headers, body: new Uint8Array(body) })).json();
      };
      expect(await upload('a.png', screenshot(320, 200))).toMatchObject({ kind: 'image', send_width: 320 });
      expect(await upload('a.heic', HEIC)).toMatchObject({ kind: 'image' });
      for (const body of [japanesePdf(), Buffer.from('Größe;Straße', 'latin1')])
        expect(await upload('b', body)).toMatchObject({ has_text: true });
      expect(await upload('a.pdf', await makePdf(['One', 'Two']))).toMatchObject({
        page_count: 2,
        has_text: true,
      });

      await tandem(app, 'extensions', 'enable', 'subagents');
      // The example takes this one's place.
      await tandem(app, 'extensions', 'disable', 'chat-terminal');
      await tandem(app, 'extensions', 'install', join(ROOT, 'examples/pinned-commands'));
      const { extensions } = await app.owner.get('extensions');
      expect(extensions.map((one: any) => `${one.name} ${one.state}`).toSorted()).toEqual([
        'chat-terminal off',
        'pinned-commands on',
        'subagents on',
      ]);
    });

    test('on Wayland alone the window opens under its desktop entry’s name, and keeps its size', async ({
      unstarted: app,
    }) => {
      const { DISPLAY: _x11, ...own } = app.env;
      const wayland = await startWayland(app.home);
      started.push(wayland.compositor);
      const size = { width: 901, height: 603 };
      await startInstance(app, 'serve');
      await app.owner.post('app/windows', { windows: [{ ...size, maximized: false, place: '' }] });
      await app.end();

      // With WAYLAND_DEBUG, it prints what it says to the compositor.
      const env = { ...own, ...wayland.env, WAYLAND_DEBUG: 'client' };
      const window = spawn(install.command, [], { env, stdio: ['ignore', 'ignore', 'pipe'] });
      started.push(window);
      let said = '';
      window.stderr.on('data', (text) => (said += text));
      const id = manifest.desktopName.replace(/\.desktop$/, '');
      await expect.poll(() => said).toContain(`set_app_id("${id}")`);
      app.connect();
      await shownPane(app.owner);
      expect(said).toMatch(/set_window_geometry\(\d+, \d+, 901, 603\)/);
      expect((await app.owner.post('app/windows', {})).windows).toMatchObject([size]);
      await app.end();
    });

    test("`tandem attach` signs a window in to another machine's `tandem serve`", async ({
      unstarted: laptop,
    }) => {
      const sshd = await startSshd();
      const box = new App();
      try {
        laptop.writeSettings(sshd.settings);
        await startInstance(box, 'serve');
        start(laptop, 'attach', BOX, '--home', box.dataFolder);
        await shownPane(box.owner);
        expect((await box.owner.get('devices')).devices).toMatchObject([{ grant: 'owner' }]);
      } finally {
        await endStarted();
        await box.dispose();
        sshd.stop();
      }
    });
  });
}
