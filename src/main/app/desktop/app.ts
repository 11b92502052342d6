// The desktop app's life: start the services, show a window on them, and stop them before quitting.
import { join } from 'node:path';
import { app, dialog, Menu, nativeTheme, powerMonitor } from 'electron';
import { messageOf } from '@shared/errors';
import { bindingsFor } from '@shared/shortcuts';
import { Signal } from '@shared/signal';
import { callAsOwner } from '../../api/operations/extension-calls';
import { type Instance, type InstanceOptions, startInstance } from '../instance';
import { superviseProcess } from '../process-options';
import { AlreadyRunningError } from '../storage';
import { explainFirstClose } from './closing';
import { installMenu } from './menu';
import { isAtDesk, notifyOfPanes } from './notifications';
import { PAGE_URL, registerPageScheme, servePage } from './page';
import { limitPermissions } from './permissions';
import { showRunningInstance } from './second-start';
import { createTray, trayExists } from './tray';
import { MainWindow } from './window';

function followSettings({ services: { settings, system } }: Instance, window: MainWindow): void {
  const apply = (): void => {
    nativeTheme.themeSource = settings.values['theme.mode'];
    installMenu(bindingsFor(settings.state, system.os === 'macos'), (id) => window.run(id));
  };
  settings.changed.on(apply);
  apply();
}

async function run(options: InstanceOptions): Promise<void> {
  const exit = (): void => app.exit(0);
  const showRequested = new Signal();
  const instance = await startInstance({
    ...options,
    exit,
    atDesk: isAtDesk,
    showWindow: () => showRequested.emit(),
  });
  const { services } = instance;
  const { system, panes } = services;
  const window = new MainWindow(instance, options.build);
  showRequested.on(() => void app.whenReady().then(() => window.show()));
  if (panes.all.length === 0)
    await callAsOwner(services.dispatcher, 'panes.create', { view: 'term' }).catch((error: unknown) =>
      services.notices.post('first pane', 'warning', messageOf(error), () => panes.all.length > 0),
    );

  const quitNow = (): void => void instance.stop().finally(exit);
  /** The question is the page's to ask, but with nothing running there is no need to bring a window back for it. */
  const quit = (): void =>
    void services.runningIn().then((running) => {
      if (running.length === 0) return quitNow();
      // From the tray or dock, the window may be behind others or on another desktop.
      window.show();
      return window.run('app.quit');
    });

  await app.whenReady();
  // Only now, because Chromium installs signal handlers of its own as it starts.
  superviseProcess(quitNow);
  app.on('before-quit', (event) => {
    event.preventDefault();
    quit();
  });
  app.on('window-all-closed', () => {
    if (system.os !== 'macos' && panes.all.length === 0) quitNow();
  });
  app.on('activate', () => window.show());
  // A question must not hold up logging out. Linux sends SIGTERM for that.
  if (system.os === 'macos') powerMonitor.on('shutdown', quitNow);
  window.opened.on((opened) => explainFirstClose(opened.on('session-end', quitNow), services, quit));

  limitPermissions(PAGE_URL, system.os);
  servePage(options.build, services.attachments);
  followSettings(instance, window);
  notifyOfPanes(services, () => window.show());
  window.show();
  if (await trayExists(system)) {
    const tray = createTray(options.build, () => window.show(), quit);
    // The listener also keeps the icon from being garbage-collected.
    app.on('quit', () => tray.destroy());
  }
}

export function runDesktop(options: InstanceOptions): void {
  app.setPath('userData', join(options.dataFolder, 'window'));
  registerPageScheme();
  // Electron would otherwise build a menu of its own.
  Menu.setApplicationMenu(null);
  run(options)
    .catch(async (error: unknown) => {
      if (!(error instanceof AlreadyRunningError)) throw error;
      await showRunningInstance(options.dataFolder);
      app.exit(0);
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
