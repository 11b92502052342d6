// The one window. It comes and goes, and reloads itself after a crash; the shells are not in it, and never notice.
import { join } from 'node:path';
import { BrowserWindow, dialog, nativeTheme } from 'electron';
import { type DesktopActions, IPC } from '@shared/bridge';
import type { CommandId } from '@shared/commands';
import { Signal } from '@shared/signal';
import { THEMES } from '@shared/themes';
import type { Instance } from '../instance';
import { findFiles } from './find-files';
import { connectWindow } from './ipc';
import { PAGE_URL } from './page';
import { terminalActions } from './terminal-actions';
import { iconPath } from './tray';

/** A page that crashes this often is not helped by another reload. */
const CRASHES_PER_MINUTE = 5;
/** The page's `--title-bar`, less its border. */
const TITLE_BAR_PX = 33;

export class MainWindow {
  readonly opened = new Signal<BrowserWindow>();
  #window: BrowserWindow | undefined;
  /** False until the page listens, and again while it reloads. */
  #listening = false;
  #waitingCommand: CommandId | undefined;
  #crashTimes: number[] = [];

  constructor(
    private readonly instance: Instance,
    private readonly build: string,
  ) {}

  show(): void {
    this.#window ??= this.#open();
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
  }

  /** Has the page run a command, bringing the window back first if it was closed. */
  run(id: CommandId): void {
    if (!this.#window || this.#window.isMinimized()) this.show();
    if (this.#listening) this.#window?.webContents.send(IPC.down, { type: 'command', id });
    else this.#waitingCommand = id;
  }

  #open(): BrowserWindow {
    const { store, settings } = this.instance.services;
    const theme = THEMES[settings.values[nativeTheme.shouldUseDarkColors ? 'theme.dark' : 'theme.light']];
    const { windowWidth, windowHeight, windowMaximized } = store.instance.record;
    const window = new BrowserWindow({
      title: 'Tandem',
      icon: iconPath(this.build),
      width: windowWidth,
      height: windowHeight,
      minWidth: 520,
      minHeight: 360,
      backgroundColor: theme.background,
      titleBarStyle: 'hidden',
      titleBarOverlay: { color: theme.background, symbolColor: theme.foreground, height: TITLE_BAR_PX },
      trafficLightPosition: { x: 12, y: 10 },
      webPreferences: {
        preload: join(this.build, 'preload/index.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    if (windowMaximized) window.maximize();
    const contents = window.webContents;
    const actions: DesktopActions = {
      ...terminalActions(contents),
      chooseFolder: async () =>
        (await dialog.showOpenDialog(window, { properties: ['openDirectory', 'createDirectory'] }))
          .filePaths[0],
      chooseFiles: async () =>
        (await dialog.showOpenDialog(window, { properties: ['openFile', 'multiSelections'] })).filePaths,
      findFiles,
      colourWindowButtons(color, symbolColor) {
        if (process.platform !== 'darwin') window.setTitleBarOverlay({ color, symbolColor });
      },
      closeWindow() {
        store.instance.update({ closeExplained: true });
        // After the answer, which a closed window could not take.
        setImmediate(() => window.close());
      },
    };
    connectWindow(contents, this.instance, actions, () => {
      this.#listening = true;
      if (this.#waitingCommand) this.run(this.#waitingCommand);
      this.#waitingCommand = undefined;
    });
    contents.on('did-navigate', () => (this.#listening = false));
    contents.on('console-message', ({ message, sourceId, lineNumber }) => {
      if (message.startsWith('Uncaught'))
        console.error(`In the window, at ${sourceId}:${lineNumber}: ${message}`);
    });
    contents.on('render-process-gone', (_event, { reason, exitCode }) => {
      console.error(`The window's process ended (${reason}, code ${exitCode}).`);
      this.#recover(window);
    });
    window.on('resize', () => this.#rememberSize(window));
    window.on('closed', () => {
      this.#window = undefined;
      this.#listening = false;
    });
    void window.loadURL(PAGE_URL);
    this.opened.emit(window);
    return window;
  }

  #rememberSize(window: BrowserWindow): void {
    const { width, height } = window.getNormalBounds();
    const size = { windowWidth: width, windowHeight: height, windowMaximized: window.isMaximized() };
    this.instance.services.store.instance.update(size);
  }

  #recover(window: BrowserWindow): void {
    this.#listening = false;
    this.#crashTimes = [...this.#crashTimes.filter((time) => Date.now() - time < 60_000), Date.now()];
    // Later, because loading from inside this event can take the main process down too.
    setImmediate(() => {
      if (window.isDestroyed()) return;
      if (this.#crashTimes.length <= CRASHES_PER_MINUTE) return window.webContents.reload();
      window.destroy();
      const detail = 'Your shells are still running. Start Tandem again to get the window back.';
      void dialog.showMessageBox({
        type: 'error',
        message: 'The window keeps crashing, so it was closed.',
        detail,
      });
    });
  }
}
