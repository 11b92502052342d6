// `npm run dev`: the window reloads as its source changes, and the main process restarts as its source does.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { cachePath } from './cache.js';
import { handOver, isRoot, main, root } from './processes.js';
import { build, install } from './setup.js';

await main(() => {
  const electron = install();
  // The listeners serve the phone page from the build, which this run then overwrites in part.
  build();
  rmSync(join(root, 'out/.built'));
  const cli = join(root, 'node_modules/electron-vite/bin/electron-vite.js');
  handOver(process.execPath, [cli, 'dev', '--watch', ...(isRoot ? ['--noSandbox'] : [])], {
    // A data folder of its own, so that it can run beside the Tandem you work in.
    TANDEM_HOME: cachePath('dev-home'),
    ...process.env,
    ELECTRON_EXEC_PATH: electron,
  });
});
