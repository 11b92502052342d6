// The way back to a closed window: the dock on macOS, and elsewhere the tray, if the desktop has one.
import { join } from 'node:path';
import { Menu, nativeImage, Tray } from 'electron';
import type { System } from '@system/system';

export const iconPath = (build: string): string => join(build, '../resources/icon.png');

/** Electron makes a tray icon without complaint where nothing can show it, as on plain GNOME. */
export async function trayExists(system: System): Promise<boolean> {
  if (system.os !== 'linux') return system.os === 'windows';
  if (!system.env.DBUS_SESSION_BUS_ADDRESS) return false;
  const question = [
    '/org/freedesktop/DBus',
    'org.freedesktop.DBus.NameHasOwner',
    'string:org.kde.StatusNotifierWatcher',
  ];
  const asking = system.run('dbus-send', [
    '--session',
    '--print-reply',
    '--dest=org.freedesktop.DBus',
    ...question,
  ]);
  // With no way to ask, the user is told about starting Tandem again, which always works.
  return asking.then(
    (answer) => answer.includes('boolean true'),
    () => false,
  );
}

export function createTray(build: string, show: () => void, quit: () => void): Tray {
  const tray = new Tray(nativeImage.createFromPath(iconPath(build)).resize({ width: 32, height: 32 }));
  tray.setToolTip('Tandem');
  tray.setContextMenu(
    Menu.buildFromTemplate([
      { label: 'Show Tandem', click: show },
      { type: 'separator' },
      { label: 'Quit Tandem', click: quit },
    ]),
  );
  return tray.on('click', show);
}
