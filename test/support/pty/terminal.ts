// A real program on a real PTY, with its output gathered. It is hung up on after the test.
import { tmpdir } from 'node:os';
import { expect, onTestFinished } from 'vitest';
import type { PtyRequest } from '@main/terminal/pty/request';
import { spawnPty } from '@main/terminal/pty/spawn';
import { currentSystem } from '@system/system';

export const system = currentSystem();
export const PLAIN_ENV = { PATH: process.env.PATH!, TERM: 'xterm-256color' };

export function startTerminal(
  file: string,
  args: string[] = [],
  options: Partial<PtyRequest> & { onBytes?: () => void } = {},
) {
  const chunks: Buffer[] = [];
  const exit = Promise.withResolvers<{ code: number; output: Buffer }>();
  const transport = spawnPty(
    system,
    { file, args, cwd: tmpdir(), env: PLAIN_ENV, size: { rows: 24, cols: 200 }, ...options },
    {
      bytes(chunk) {
        chunks.push(chunk);
        options.onBytes?.();
      },
      exit: (code) => exit.resolve({ code, output: Buffer.concat(chunks) }),
    },
  );
  onTestFinished(async () => {
    transport.close();
    await exit.promise;
  });
  const text = () => Buffer.concat(chunks).toString();
  return {
    transport,
    /** With the output as it stood at the moment of the exit. */
    exited: exit.promise,
    type: (keys: string) => transport.input.write(Buffer.from(keys)),
    shows: async (pattern: RegExp) => {
      await expect.poll(text).toMatch(pattern);
      return pattern.exec(text())!;
    },
  };
}
