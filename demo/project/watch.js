// Runs the tests whenever cart.js changes, and tells the terminal how they went.
import { spawnSync } from 'node:child_process';
import { watchFile } from 'node:fs';

function test() {
  console.log('\x1b[2mWatching cart.js\x1b[0m');
  const { status } = spawnSync(process.execPath, ['test.js'], { stdio: 'inherit' });
  console.log(`\x1b]7501;state=${status === 0 ? 'done' : 'error'}\x1b\\`);
}

watchFile('cart.js', { interval: 200 }, test);
test();
