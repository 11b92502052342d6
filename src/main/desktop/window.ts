import { join } from 'node:path';
import { BrowserWindow, nativeTheme } from 'electron';
import { THEMES } from '@shared/themes';
import { PAGE_URL } from './page';

export function openWindow(build: string): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Tandem',
    width: 1200,
    height: 780,
    minWidth: 520,
    minHeight: 360,
    backgroundColor: THEMES[nativeTheme.shouldUseDarkColors ? 'tandem-dark' : 'tandem-light'].background,
    webPreferences: {
      preload: join(build, 'preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  void window.loadURL(PAGE_URL);
  return window;
}
