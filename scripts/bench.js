// `npm run bench [name…]`: set up, then run the benchmarks under Electron's Node, which reads TypeScript as it is.
import { join } from 'node:path';
import { main, root, run } from './processes.js';
import { build, install } from './setup.js';
import { fromConda, installTestTools } from './test-tools.js';

const PEERS = { ttyd: 'ttyd=1.7.7', zellij: 'zellij=0.43.1' };

await main(() => {
  const electron = install();
  const tmux = join(fromConda('tmux-3.6a', 'tmux', 'tmux=3.6a'), 'bin/tmux');
  const env = { ...installTestTools(PEERS), BENCH_TMUX: tmux, ELECTRON_RUN_AS_NODE: '1' };
  build();
  const args = [join(root, 'bench/index.ts'), ...process.argv.slice(2)];
  process.exitCode = run(electron, args, { env }) ? 0 : 1;
});
