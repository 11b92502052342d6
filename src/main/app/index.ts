// The desktop app. The rest is imported late, so that its compiled form can be kept.
import { enableCompileCache, flushCompileCache } from 'node:module';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { findDataFolder } from '@shared/data-folder';
import { restartInWindowLocale, restoreLocale } from '@system/window-locale';
import { keepHeapSmall } from './small-heap';

/** Well after the start, which writing it would slow. */
const SAVE_COMPILED_MS = 2000;

restartInWindowLocale();
restoreLocale(process.env);
keepHeapSmall();
enableCompileCache(resolve(findDataFolder(process.platform, process.env, homedir()), 'window', 'compiled'));
setTimeout(flushCompileCache, SAVE_COMPILED_MS);
const options = (await import('./process-options')).processOptions(import.meta.dirname);
(await import('./desktop/app')).runDesktop(options);
