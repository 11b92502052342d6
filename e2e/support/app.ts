// The built app in real Electron, with its own data folder and HOME.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { _electron, type ElectronApplication, expect, type Locator, type Page } from '@playwright/test';
import { isAlive } from '../../test/support/children';
import { Client } from '../../test/support/client';
import { noEngines } from '../../test/support/machines/no-engines';
import { seedDatabase } from '../../test/support/seed-database';
import { screenShows, until } from '../../test/support/wait';
import { SHORT_LIVED } from './browser';
import { typeQuickly } from './typing';

export const ROOT = join(import.meta.dirname, '../..');
export const ELECTRON = process.env.TANDEM_TEST_ELECTRON!;
export const SANDBOX_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
/** Cmd on macOS, Ctrl+Shift elsewhere. */
export const MOD = process.platform === 'darwin' ? 'Meta' : 'Control+Shift';
/** Matches a screen that ends at the empty prompt. */
export const PROMPT = /(^|\n)\$$/;

/** Caches that outlast an app. Playwright empties their folder at the start of a run. */
const CACHES = join(ROOT, 'test-results/compiled');

const INHERITED =
  /^(PATH|DISPLAY|XAUTHORITY|TMPDIR|XDG_CACHE_HOME|ELECTRON_OVERRIDE_DIST_PATH|DOTNET_.*|POWERSHELL_.*)$/;

export class App {
  readonly #root = realpathSync(mkdtempSync(join(tmpdir(), 'tandem-')));
  /** The user's HOME. */
  readonly home = join(this.#root, 'home');
  /** Its path has a space, as on every Mac. */
  readonly dataFolder = join(this.#root, 'app data');
  readonly env: Record<string, string> = {
    ...(Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))) as object),
    HOME: this.home,
    SHELL: '/bin/bash',
    TANDEM_HOME: this.dataFolder,
    // Shared, so that each launch does not compile the app again.
    NODE_COMPILE_CACHE: CACHES,
    ...noEngines(this.#root),
  };
  /** Exceptions that the page did not catch, and breaches of its content security policy. */
  readonly pageErrors: string[] = [];
  electron!: ElectronApplication;
  page!: Page;
  owner!: Client;
  pid = 0;

  constructor() {
    mkdirSync(this.home);
    mkdirSync(this.dataFolder);
    this.writeProfile();
    this.writeSettings({});
  }

  writeProfile(): void {
    writeFileSync(join(this.home, '.bash_profile'), `PS1='$ '\nunset HISTFILE PROMPT_COMMAND\n`);
  }

  /** The remote listener stays on loopback whatever they say. */
  writeSettings(settings: object): void {
    const all = { ...settings, 'remote.host': '127.0.0.1' };
    writeFileSync(join(this.dataFolder, 'settings.json'), JSON.stringify(all, null, 2));
  }

  /** Only with `welcome` is it a true first run, with no database and with the introduction. `flags` are Chromium's. */
  async launch({ welcome = false, flags = [] as string[] } = {}): Promise<void> {
    if (!welcome) seedDatabase(this.dataFolder, { welcomed: true });
    this.#shareCodeCache();
    this.electron = await _electron.launch({
      executablePath: ELECTRON,
      // With no GPU, a launch does not look for one, and a terminal's rows are in the DOM, where tests read them.
      args: [...SANDBOX_FLAGS, SHORT_LIVED, '--disable-gpu', ...flags, ROOT],
      env: this.env,
      colorScheme: 'dark',
    });
    this.electron.on('window', (page) => this.#watch(page));
    this.electron.windows().forEach((page) => this.#watch(page));
    this.page = await this.electron.firstWindow();
    await this.page.locator('.stage:not([hidden])').waitFor();
    this.connect();
    if (!welcome) await this.owner.post('app/welcome', { show: false });
    // The first pane has taken the size of its room.
    await this.page.waitForFunction((introduces) => {
      const surface = document.querySelector('.surface-host');
      const screen = surface?.querySelector('.xterm-screen');
      const fits = !surface || !screen || Math.abs(surface.clientWidth - screen.clientWidth) < 60;
      return fits && (introduces || !document.querySelector('.welcome'));
    }, welcome);
  }

  /** Lends the window this worker's compiled page, which Chromium keeps only from the second load on. */
  #shareCodeCache(): void {
    const [own, shared] = [
      join(this.dataFolder, 'window/Code Cache'),
      join(CACHES, `page-${process.env.TEST_PARALLEL_INDEX}`),
    ];
    if (existsSync(own)) return;
    for (const folder of [dirname(own), shared]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    symlinkSync(shared, own, 'junction');
  }

  /** Reads instance.json, which must be there by now. */
  connect(): void {
    const { url, key, pid } = JSON.parse(readFileSync(join(this.dataFolder, 'instance.json'), 'utf8'));
    this.owner = new Client(url, key);
    this.pid = pid;
  }

  /** Stores a file as an attachment. */
  async upload(name: string, body: Buffer): Promise<{ id: string; name: string }> {
    const { origin, credential = '' } = this.owner;
    const answer = await fetch(`${origin}/api/v1/attachments/upload?name=${name}`, {
      method: 'POST',
      headers: { 'X-AuthKey': credential },
      body,
    });
    return { id: ((await answer.json()) as { id: string }).id, name };
  }

  /** Sends the app a signal, and waits for it to end. */
  async end(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    if (!this.pid || !isAlive(this.pid)) return;
    const child = this.electron?.process();
    const exited = child?.exitCode === null && child.signalCode === null ? once(child, 'exit') : undefined;
    process.kill(this.pid, signal);
    await exited;
    await until(
      () => isAlive(this.pid),
      (alive) => !alive,
    );
  }

  async dispose(): Promise<void> {
    await this.end();
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 5 });
  }

  /** The panes on screen. */
  get panes(): Locator {
    return this.page.locator('.pane:visible');
  }

  /** The panes' rows in the sidebar. */
  get rows(): Locator {
    return this.page.locator('[data-row]');
  }

  row(id: string): Locator {
    return this.page.locator(`[data-row="${id}"]`);
  }

  /** Chooses an item from the menu in a pane's header. */
  async choose(item: string, pane = this.panes): Promise<void> {
    await pane.getByRole('button', { name: 'Pane menu' }).click();
    await this.page.getByRole('menuitem', { name: item }).click();
  }

  /** The titles of the panels in the menu of the one pane on screen. */
  async panelsOffered(): Promise<string[]> {
    await this.panes.getByRole('button', { name: 'Pane menu' }).click();
    await this.page.getByRole('menu').waitFor();
    const items = await this.page.getByRole('menuitem').allTextContents();
    await this.page.keyboard.press('Escape');
    return items.flatMap((item) => /^(?:Show|Hide) (.*) Panel/.exec(item)?.[1] ?? []);
  }

  pane(id: string): Locator {
    return this.page.locator(`[data-pane="${id}"]`);
  }

  /** Waits until a shell has the keyboard and is at its prompt, and gives its id. `not` is the one that had it before. */
  async focusedShell(not?: string): Promise<string> {
    const id = await until(
      () =>
        this.page.evaluate(() => document.activeElement?.closest<HTMLElement>('[data-shell]')?.dataset.shell),
      (found) => found && found !== not,
    );
    await this.shows(id!, PROMPT);
    return id!;
  }

  /** The rows that a shell's view has drawn with the DOM renderer. */
  drawn(shell: string): Locator {
    return this.page.locator(`[data-shell="${shell}"] .xterm-rows`);
  }

  shows(shell: string, wanted: string | RegExp): Promise<string> {
    return screenShows(this.owner, shell, wanted);
  }

  /** Presses an app shortcut, such as `T` for a new tab. */
  shortcut(key: string): Promise<void> {
    const moved =
      process.platform === 'darwin'
        ? key
            .replace(/^[KM]$/, 'Shift+$&')
            .replace(/^Arrow/, 'Alt+$&')
            .replace(/^Page/, 'Arrow')
        : key;
    return this.page.keyboard.press(`${MOD}+${moved}`);
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Types a line at the keyboard, and Enter. */
  async enter(line: string): Promise<void> {
    await typeQuickly(this.page, line);
    await this.page.keyboard.press('Enter');
  }

  /** Chooses an item of the native menu, by its command's id. */
  async menu(command: string): Promise<void> {
    await this.electron.evaluate(
      ({ Menu }, id) => Menu.getApplicationMenu()!.getMenuItemById(id)!.click(),
      command,
    );
  }

  /** A caller with the token that the focused terminal's own processes have. */
  async agentOf(shell: string): Promise<Client> {
    await this.enter('echo "$TANDEM_TOKEN" > ~/token; clear; echo sav""ed');
    await this.shows(shell, /saved\n\$$/);
    return this.owner.as(readFileSync(join(this.home, 'token'), 'utf8').trim());
  }

  /** Runs a command through the palette, by its title. */
  async command(title: string): Promise<void> {
    await this.shortcut('P');
    await this.page.getByRole('combobox').fill(title);
    await expect(this.page.getByRole('option', { selected: true })).toContainText(title);
    await this.page.keyboard.press('Enter');
  }

  /** Starts a command in the focused shell that writes its pid to a file, and gives that pid. */
  async startProcess(name: string, wrap = (command: string) => command): Promise<number> {
    const file = join(this.home, `${name}.pid`);
    await this.enter(wrap(`sh -c 'echo $$ > ~/${name}.pid; exec sleep ${name}'`));
    return until(
      () => (existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0),
      (pid) =>
        pid > 0 &&
        execFileSync('ps', ['-o', 'comm=', '-p', String(pid)], { encoding: 'utf8' }).includes('sleep'),
    );
  }

  async resizeWindow(width: number, height: number): Promise<void> {
    await this.electron.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]!.setContentSize(size.width, size.height),
      { width, height },
    );
    await expect.poll(() => this.page.evaluate(() => [innerWidth, innerHeight])).toEqual([width, height]);
  }

  #watch(page: Page): void {
    page.on('pageerror', (error) => this.pageErrors.push(error.stack ?? error.message));
    page.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) this.pageErrors.push(message.text());
    });
  }
}
