// The desktop app's life: start the services, show a window on them, and stop them before quitting.
import { join } from 'node:path';
import { app, dialog } from 'electron';
import { IPC } from '@shared/bridge';
import { messageOf } from '@shared/errors';
import { bindingsFor } from '@shared/shortcuts';
import { type InstanceOptions, startInstance } from '../instance';
import { DEFAULT_PANE_SIZE } from '../panes/panes';
import { superviseProcess } from '../process-options';
import { connectWindow } from './ipc';
import { installMenu } from './menu';
import { registerPageScheme, servePage } from './page';
import { terminalActions } from './terminal-actions';
import { openWindow } from './window';

async function run(options: InstanceOptions): Promise<void> {
  const instance = await startInstance(options);
  const { panes, workspaces } = instance.services;
  if (panes.all.length === 0) {
    const { id, folder } = workspaces.active;
    panes.open({ view: 'term', cwd: folder, size: DEFAULT_PANE_SIZE, place: { workspace: id } });
  }
  const quit = (): void => void instance.stop().finally(() => app.exit(0));
  superviseProcess(quit);
  app.on('before-quit', (event) => {
    event.preventDefault();
    quit();
  });

  await app.whenReady();
  servePage(options.build);
  const window = openWindow(options.build);
  connectWindow(window.webContents, instance, {
    ...terminalActions(window.webContents),
    quit,
    chooseFolder: async () =>
      (await dialog.showOpenDialog(window, { properties: ['openDirectory', 'createDirectory'] }))
        .filePaths[0],
  });
  installMenu(bindingsFor(instance.services.settings.state, process.platform === 'darwin'), (id) =>
    window.webContents.send(IPC.down, { type: 'command', id }),
  );
}

export function runDesktop(options: InstanceOptions): void {
  app.setPath('userData', join(options.home, 'window'));
  registerPageScheme();
  run(options).catch((error: unknown) => {
    console.error(messageOf(error));
    dialog.showErrorBox('Tandem could not start', messageOf(error));
    app.exit(1);
  });
}
