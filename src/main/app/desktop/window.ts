// One window. It reloads itself after a crash; the shells are not in it, and never notice.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { BrowserWindow, dialog, nativeTheme, screen } from 'electron';
import type { KeptWindow } from '@shared/api/app';
import { type DesktopActions, type DesktopMessage, IPC, SERVED_QUERY } from '@shared/bridge';
import { THEMES } from '@shared/themes';
import type { Backend } from './backend';
import { badgeDock, bounceDock } from './dock';
import { findFiles } from './find-files';
import { connectWindow } from './ipc';
import { PAGE_URL } from './page';
import { pickers } from './pickers';
import { placeOn } from './placement';
import { terminalActions } from './terminal-actions';
import { iconPath } from './tray';

/** A page that crashes this often is not helped by another reload. */
const CRASHES_PER_MINUTE = 5;
/** The page's `--title-bar`, less its border. */
const TITLE_BAR_PX = 33;

export interface WindowOptions {
  backend: Backend;
  build: string;
  actions: Pick<DesktopActions, 'openWindow' | 'closeWindows'>;
}

function create({ backend, build }: WindowOptions, kept: KeptWindow): BrowserWindow {
  const theme =
    THEMES[backend.settings.values[nativeTheme.shouldUseDarkColors ? 'theme.dark' : 'theme.light']];
  const displays = [screen.getPrimaryDisplay(), ...screen.getAllDisplays()].map(({ workArea }) => workArea);
  return new BrowserWindow({
    title: 'Tandem',
    icon: iconPath(build),
    ...placeOn(displays, kept),
    minWidth: 520,
    minHeight: 360,
    backgroundColor: theme.background,
    titleBarStyle: 'hidden',
    titleBarOverlay: { color: theme.background, symbolColor: theme.foreground, height: TITLE_BAR_PX },
    trafficLightPosition: { x: 12, y: 10 },
    webPreferences: {
      preload: join(build, 'preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
}

export class AppWindow {
  readonly window: BrowserWindow;
  #place: string;
  /** False until the page listens, and again while it reloads. */
  #listening = false;
  #waiting: DesktopMessage | undefined;
  #crashTimes: number[] = [];

  constructor(options: WindowOptions, kept: KeptWindow) {
    const window = (this.window = create(options, kept));
    this.#place = kept.place;
    if (kept.maximized) window.maximize();
    const contents = window.webContents;
    connectWindow(contents, options.backend, {
      ...options.actions,
      ...terminalActions(contents),
      ...pickers((choices) => dialog.showOpenDialog(window, choices), homedir()),
      findFiles,
      badgeDock,
      bounceDock,
      colourWindowButtons(color, symbolColor) {
        if (process.platform !== 'darwin') window.setTitleBarOverlay({ color, symbolColor });
      },
    });
    contents.ipc.on(IPC.listen, () => {
      this.#listening = true;
      if (this.#waiting) this.tell(this.#waiting);
      this.#waiting = undefined;
    });
    contents.on('did-navigate', () => (this.#listening = false));
    contents.on('did-navigate-in-page', (_event, url) => (this.#place = new URL(url).hash.slice(1)));
    contents.on('console-message', ({ message, sourceId, lineNumber }) => {
      if (message.startsWith('Uncaught'))
        console.error(`In the window, at ${sourceId}:${lineNumber}: ${message}`);
    });
    contents.on('render-process-gone', (_event, { reason, exitCode }) => {
      console.error(`The window's process ended (${reason}, code ${exitCode}).`);
      this.#recover();
    });
    void window.loadURL(
      `${PAGE_URL}${options.backend.served ? SERVED_QUERY : ''}${kept.place && `#${kept.place}`}`,
    );
  }

  get kept(): KeptWindow {
    return { ...this.window.getNormalBounds(), maximized: this.window.isMaximized(), place: this.#place };
  }

  show(): void {
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
  }

  tell(message: DesktopMessage): void {
    if (this.#listening) this.window.webContents.send(IPC.tell, message);
    else this.#waiting = message;
  }

  #recover(): void {
    const { window } = this;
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
