// The desktop app's life: start the services, show windows on them, and stop them before quitting.
import { join } from 'node:path';
import { app, dialog, Menu, nativeTheme, powerMonitor } from 'electron';
import { messageOf } from '@shared/errors';
import { bindingsFor } from '@shared/shortcuts';
import { Signal } from '@shared/signal';
import { type InstanceOptions, startInstance } from '../instance';
import { superviseProcess } from '../process-options';
import { AlreadyRunningError } from '../storage';
import { type Backend, ownBackend, servedBackend } from './backend';
import { explainFirstClose } from './closing';
import { menuTemplate } from './menu';
import { isAtDesk, notifyOfPanes } from './notifications';
import { PAGE_URL, registerPageScheme, servePage } from './page';
import { limitPermissions } from './permissions';
import { showRunningInstance } from './second-start';
import { createTray, trayExists } from './tray';
import { Windows } from './windows';

const exit = (): void => app.exit(0);

/** None is shown yet. */
async function prepareWindows({ build, system }: InstanceOptions, backend: Backend): Promise<Windows> {
  const { settings, served } = backend;
  const [{ windows: kept }] = await Promise.all([backend.call('app.windows', {}), app.whenReady()]);
  const windows = new Windows(backend, build, kept);
  const followSettings = (): void => {
    nativeTheme.themeSource = settings.values['theme.mode'];
    const mac = system.os === 'macos';
    const menus = menuTemplate(bindingsFor(settings.state, mac), mac, (id) =>
      windows.tell({ type: 'command', id }),
    );
    Menu.setApplicationMenu(Menu.buildFromTemplate(menus));
  };
  settings.changed.on(followSettings);
  followSettings();
  limitPermissions(PAGE_URL, system.os, served);
  servePage(build, backend);
  app.on('activate', () => windows.show());
  return windows;
}

async function run(options: InstanceOptions): Promise<void> {
  const showRequested = new Signal();
  const instance = await startInstance({
    ...options,
    exit,
    atDesk: isAtDesk,
    showWindow: () => showRequested.emit(),
  });
  const { services } = instance;
  const { system, panes, workspaces } = services;
  const backend = ownBackend(services);
  if (panes.all.length === 0)
    await backend
      .call('panes.create', { view: 'term' })
      .catch((error: unknown) =>
        services.notices.post('first pane', 'warning', messageOf(error), () => panes.all.length > 0),
      );
  const windows = await prepareWindows(options, backend);

  const quitNow = (): void => void instance.stop().finally(exit);
  /** The question is the page's to ask, but with nothing running there is no need to bring a window back for it. */
  const quit = (): void =>
    void services.runningIn().then((running) => {
      if (running.length === 0) return quitNow();
      // From the tray or dock, the window may be behind others or on another desktop.
      windows.show();
      return windows.tell({ type: 'command', id: 'app.quit' });
    });

  // Only now, because Chromium installs signal handlers of its own as it starts.
  superviseProcess(quitNow);
  app.on('before-quit', (event) => {
    event.preventDefault();
    quit();
  });
  app.on('window-all-closed', () => {
    if (system.os !== 'macos' && panes.all.length + services.machines.all.length === 0) quitNow();
  });
  // A question must not hold up logging out. Linux sends SIGTERM for that.
  if (system.os === 'macos') powerMonitor.on('shutdown', quitNow);
  windows.opened.on((opened) =>
    explainFirstClose(opened.on('session-end', quitNow), services, () => windows.count === 1, quit),
  );
  // A command that asks for the window has chosen what it should show, although another page may be the leader.
  showRequested.on(() => {
    const { active, activeMachine: machine } = workspaces;
    const pane = machine ? undefined : active.tabs.find(({ id }) => id === active.activeTab)?.focused;
    if (windows.count > 0) windows.tell({ type: 'go', machine, pane });
    windows.show();
  });
  notifyOfPanes(services, (machine, pane) => {
    windows.tell({ type: 'go', machine, pane });
    windows.show();
  });
  windows.show();
  if (await trayExists(system)) {
    const tray = createTray(options.build, () => windows.show(), quit);
    // The listener also keeps the icon from being garbage-collected.
    app.on('quit', () => tray.destroy());
  }
}

/** The app is then only its windows, and ends with them. The server goes on. */
async function runBesideServer(options: InstanceOptions): Promise<void> {
  const backend = servedBackend(options.dataFolder);
  if (options.open) await backend.call('projects.open', { folder: options.open });
  if (!app.requestSingleInstanceLock()) return exit();
  const windows = await prepareWindows(options, backend);
  superviseProcess(exit);
  app.on('before-quit', exit).on('window-all-closed', exit);
  app.on('second-instance', () => windows.show());
  windows.show();
}

export function runDesktop(options: InstanceOptions): void {
  app.setPath('userData', join(options.dataFolder, 'window'));
  // Windows ties notifications and a pinned icon to the id that the installer gave the shortcut.
  if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId('app.tandem.desktop');
  registerPageScheme();
  // Electron would otherwise build a menu of its own.
  Menu.setApplicationMenu(null);
  run(options)
    .catch(async (error: unknown) => {
      if (!(error instanceof AlreadyRunningError)) throw error;
      if (!(await showRunningInstance(options.dataFolder))) return runBesideServer(options);
      console.log('Tandem is already running, so its window was brought back.');
      return exit();
    })
    .catch(async (error: unknown) => {
      console.error(messageOf(error));
      await app.whenReady();
      await dialog.showMessageBox({
        type: 'error',
        title: 'Tandem',
        message: 'Tandem could not start.',
        detail: messageOf(error),
      });
      app.exit(1);
    });
}
