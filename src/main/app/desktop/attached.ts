// The window of `tandem attach`. Its page comes from another machine, so it is treated as a stranger's web page: it
// has no bridge, no storage but its own, and no way to anything on this machine but the tunnel.
import { mkdirSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { app, BrowserWindow, dialog, Menu, powerMonitor, session, shell } from 'electron';
import { routeOf } from '@shared/api';
import { openableUrl } from '@shared/api/terminal';
import type { AttachRequest } from '@shared/attach';
import { parseConnection } from '@shared/connection';
import { messageOf } from '@shared/errors';
import type { Settings } from '@shared/settings/schema';
import { TOKEN_KEY } from '@shared/viewer';
import { unless } from '@system/errors';
import { replaceFile } from '@system/replace-file';
import { readSettingsFile } from '@system/settings';
import { sha256 } from '../../access/credentials';
import { type Ports, Tunnel } from '../../machines/ssh/tunnel';
import type { InstanceOptions } from '../instance';
import { superviseProcess } from '../process-options';
import { iconPath } from './tray';

/** What a browser gives any page that is in front, and telling the person that a pane needs them. */
const PERMITTED = ['clipboard-sanitized-write', 'notifications'];

function localSettings({ dataFolder, system }: InstanceOptions): Settings {
  return readSettingsFile(join(dataFolder, 'settings.json'), system.os === 'macos').values;
}

function storedPorts(file: string): Ports {
  const [here = 0, there = 0] =
    unless(['ENOENT'], () => readFileSync(file, 'utf8'))
      ?.split(' ')
      .map(Number) ?? [];
  return { here: here || 0, there: there || 0 };
}

/** The page could otherwise open anything, at any time, in the person's own browser. */
async function offerLink(window: BrowserWindow, text: string): Promise<void> {
  const url = openableUrl(text);
  if (!url) return;
  const question = { message: 'Open this link in your browser?', detail: url, buttons: ['Open', 'Cancel'] };
  if ((await dialog.showMessageBox(window, { ...question, cancelId: 1 })).response === 0)
    await shell.openExternal(url);
}

function openWindow(title: string, build: string, origin: () => string): BrowserWindow {
  const isOwn = (url: string): boolean =>
    url
      .replace(/^blob:/, '')
      .replace(/^ws/, 'http')
      .startsWith(`${origin()}/`);
  const { defaultSession } = session;
  defaultSession.setPermissionCheckHandler((_contents, permission) => PERMITTED.includes(permission));
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) =>
    answer(PERMITTED.includes(permission)),
  );
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: !isOwn(url) }));
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
  const mac = process.platform === 'darwin';
  Menu.setApplicationMenu(
    mac ? Menu.buildFromTemplate([{ role: 'appMenu' }, { role: 'editMenu' }, { role: 'windowMenu' }]) : null,
  );
  const window = new BrowserWindow({
    title,
    icon: iconPath(build),
    width: 1200,
    height: 780,
    show: false,
    webPreferences: { sandbox: true, contextIsolation: true, nodeIntegration: false, spellcheck: false },
  });
  // The title is what tells this window from the laptop's own.
  window.on('page-title-updated', (event) => event.preventDefault());
  const contents = window.webContents;
  contents.on('will-navigate', (event) => isOwn(event.url) || event.preventDefault());
  contents.on('will-prevent-unload', (event) => event.preventDefault());
  contents.setWindowOpenHandler(({ url }) => {
    void offerLink(window, url);
    return { action: 'deny' };
  });
  return window;
}

/** Signs in, as a device named for this machine, unless the token from last time is still good. */
async function showWorkspace(window: BrowserWindow, origin: string, tunnel: Tunnel): Promise<void> {
  const hello = origin + routeOf('viewer.hello').path;
  // A file of that origin, to read its storage without starting the page.
  await window.loadURL(`${origin}/icon-192.png`);
  const token: unknown = await window.webContents.executeJavaScript(`localStorage.getItem('${TOKEN_KEY}')`);
  const known =
    typeof token === 'string' &&
    (await fetch(hello, { headers: { 'X-AuthKey': token }, redirect: 'error' })).ok;
  const login = known
    ? ''
    : `#${new URLSearchParams({ code: await tunnel.loginCode(), name: hostname().slice(0, 64) }).toString()}`;
  await window.loadURL(`${origin}/workspace${login}`);
  window.show();
}

async function run(
  options: InstanceOptions,
  { host: name, home }: AttachRequest,
  profile: string,
): Promise<void> {
  const remote = parseConnection(name);
  if (remote?.kind !== 'ssh') throw new Error(`${name} is not an SSH host.`);
  const settings = localSettings(options);
  const portsFile = join(profile, 'ports');
  await app.whenReady();
  let origin = '';
  const window = openWindow(`Tandem on ${name}`, options.build, () => origin);
  const tunnel = new Tunnel({
    system: options.system,
    settings: () => settings,
    remote,
    home,
    ports: storedPorts(portsFile),
    async refused(detail) {
      const question = {
        message: `The connection to ${name} was lost.`,
        detail,
        buttons: ['Reconnect', 'Close'],
      };
      if ((await dialog.showMessageBox(window, { ...question, cancelId: 1 })).response === 1) tunnel.close();
    },
  });
  const failed = Promise.withResolvers<never>();
  tunnel.opened.on(({ here, there }) => {
    replaceFile(portsFile, `${here} ${there}`);
    if (origin === `http://127.0.0.1:${here}`) return;
    origin = `http://127.0.0.1:${here}`;
    showWorkspace(window, origin, tunnel).catch(failed.reject);
  });
  superviseProcess(() => tunnel.close());
  window.on('closed', () => tunnel.close());
  powerMonitor.on('resume', () => tunnel.renew());
  app.on('second-instance', () => window.show());
  await Promise.race([tunnel.keepOpen(), failed.promise]).finally(() => tunnel.close());
}

export function runAttached(options: InstanceOptions, request: AttachRequest): void {
  const profile = join(
    options.dataFolder,
    'attached',
    sha256(`${request.host} ${request.home ?? ''}`).slice(0, 16),
  );
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  app.setPath('userData', profile);
  if (!app.requestSingleInstanceLock()) {
    console.log(`The window for ${request.host} is already open.`);
    return app.exit(0);
  }
  run(options, request, profile).then(
    () => {
      session.defaultSession.flushStorageData();
      app.quit();
    },
    (error: unknown) => {
      console.error(messageOf(error));
      app.exit(1);
    },
  );
}
