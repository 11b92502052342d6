// Closing the window does not quit. The first time, the user is told so, and how to get it back.
import { type BrowserWindow, dialog } from 'electron';
import type { Services } from '../services';
import { trayExists } from './tray';

const CHOICES = ['Close Window', 'Quit Tandem', 'Cancel'];

async function explain(window: BrowserWindow, { system, store }: Services, quit: () => void): Promise<void> {
  const wayBack = (await trayExists(system))
    ? 'click its icon in the tray, or start it again'
    : 'start Tandem again';
  const { response } = await dialog.showMessageBox(window, {
    type: 'info',
    title: 'Tandem',
    message: 'Your shells keep running when the window is closed.',
    detail: `To get the window back, ${wayBack}. To end the shells, quit Tandem.`,
    buttons: CHOICES,
    defaultId: 0,
    cancelId: CHOICES.length - 1,
  });
  if (response === 0) {
    store.instance.update({ closeExplained: true });
    window.close();
  }
  if (response === 1) quit();
}

export function explainFirstClose(
  window: BrowserWindow,
  services: Services,
  isLast: () => boolean,
  quit: () => void,
): void {
  window.on('close', (event) => {
    // On macOS every app stays in the dock, and with no panes there is nothing to keep.
    const expected = services.system.os === 'macos' || services.panes.all.length === 0 || !isLast();
    if (expected || services.store.instance.record.closeExplained) return;
    event.preventDefault();
    void explain(window, services, quit);
  });
}
