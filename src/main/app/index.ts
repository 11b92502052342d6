// The desktop app, or the window of `tandem attach`. The rest is imported late, so that its compiled form can be kept.
import { enableCompileCache, flushCompileCache } from 'node:module';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { ATTACH_FLAG, type AttachRequest } from '@shared/attach';
import { findDataFolder } from '@shared/data-folder';
import { restartInWindowLocale, restoreLocale } from '@system/window-locale';

/** Well after the start, which writing it would slow. */
const SAVE_COMPILED_MS = 2000;

restartInWindowLocale();
restoreLocale(process.env);
const attach = process.argv.find((word) => word.startsWith(ATTACH_FLAG))?.slice(ATTACH_FLAG.length);
if (!attach) {
  enableCompileCache(resolve(findDataFolder(process.platform, process.env, homedir()), 'window', 'compiled'));
  setTimeout(flushCompileCache, SAVE_COMPILED_MS);
}
const options = (await import('./process-options')).processOptions(import.meta.dirname);
if (attach) (await import('./desktop/attached')).runAttached(options, JSON.parse(attach) as AttachRequest);
else (await import('./desktop/app')).runDesktop(options);
