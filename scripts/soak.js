// `npm run soak [-- --minutes N --seed S --acts A,B]`: set up, then run the soak under Electron's Node, which reads TypeScript as it is.
import { join } from 'node:path';
import { handOver, main, root, SetupError } from './processes.js';
import { build, install } from './setup.js';

await main(() => {
  if (process.platform !== 'linux') throw new SetupError('The soak reads /proc, so it runs only on Linux.');
  const electron = install();
  build();
  const args = [join(root, 'soak/index.ts'), ...process.argv.slice(2)];
  handOver(electron, args, { ...process.env, ELECTRON_RUN_AS_NODE: '1' });
});
