// The desktop app. The rest is imported late, so that its compiled form can be kept.
import { enableCompileCache } from 'node:module';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { findDataFolder } from '@shared/data-folder';
import { restartInWindowLocale, restoreLocale } from '@system/window-locale';
import { settleV8Soon } from './settle-v8';

restartInWindowLocale();
restoreLocale(process.env);
enableCompileCache(resolve(findDataFolder(process.platform, process.env, homedir()), 'window', 'compiled'));
settleV8Soon();
const options = (await import('./process-options')).processOptions(import.meta.dirname);
(await import('./desktop/app')).runDesktop(options);
