import { spawn, spawnSync } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { Host } from './host';

test('a connection gives all that came over it, even if its exit is noticed first', async () => {
  // In place of ssh, which likewise exits once the other end has hung up.
  const link: any = { launch: () => ({ file: '/bin/sh', args: ['-c', 'printf answer'] }) };
  const host = new Host(link, null, new AbortController().signal);
  const holdEventLoop = () => spawnSync('sleep', ['0.2']);
  // Node looks at all of its children when one has ended, so another's exit brings this one's forward.
  const other = spawn('echo');
  holdEventLoop();
  const answer = new Promise((resolve) =>
    other.stdout.once('data', () => {
      resolve(text(host.dial('localhost:80')));
      holdEventLoop();
    }),
  );
  expect(await answer).toBe('answer');
});
