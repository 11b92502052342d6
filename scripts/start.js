// `npm start`: install, build, and run `tandem` with any further arguments.
import { join } from 'node:path';
import { handOver, main, root } from './processes.js';
import { build, install } from './setup.js';

await main(() => {
  install();
  build();
  handOver(process.execPath, [join(root, 'bin/tandem.js'), ...process.argv.slice(2)], process.env);
});
