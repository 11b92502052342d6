// Ctrl+C in a flood, until an attached client has been sent the prompt. Neither client draws.
import { setTimeout as sleep } from 'node:timers/promises';
import { figures, interleaved } from './measure.ts';
import { PageClient } from './page-client.ts';
import { onPty, tandemPane, TMUX, tmux } from './peers.ts';
import { withTandem } from './tandem.ts';

const ROUNDS = 15;
const SOON_ENOUGH_MS = 5;
const FLOOD = `PS1='prompt''-back '; yes ${'flooding '.repeat(8)}\r`;
const PROMPT = 'prompt-back';

export interface Attached {
  type(text: string): unknown;
  /** Replaces the last listener. */
  onOutput(listener: (bytes: Buffer) => void): void;
}

async function timeToPrompt(client: Attached): Promise<number> {
  client.type(`clear; ${FLOOD}`);
  await sleep(500 + Math.random() * 400);
  const start = performance.now();
  await new Promise<void>((resolve) => {
    let tail = '';
    client.onOutput((bytes) => {
      tail = tail.slice(-PROMPT.length) + bytes.toString('latin1');
      if (tail.includes(PROMPT)) resolve();
    });
    client.type('\x03');
  });
  const took = performance.now() - start;
  client.onOutput(() => undefined);
  await sleep(600);
  return took;
}

export function interrupt(): Promise<boolean> {
  return withTandem('serve', async (running) => {
    const ours = await PageClient.open(running.owner, (await tandemPane(running)).id);
    const server = await tmux(running.env);
    const { terminal } = onPty(running.env, TMUX, [...server.options, 'attach']);
    let hear = (_bytes: Buffer) => {};
    terminal.onData((bytes) => hear(bytes as unknown as Buffer));
    const theirs: Attached = {
      type: (text) => terminal.write(text),
      onOutput: (listener) => (hear = listener),
    };
    try {
      const found = await interleaved(
        { Tandem: () => timeToPrompt(ours), tmux: () => timeToPrompt(theirs) },
        ROUNDS,
      );
      console.log(
        `Medians of ${ROUNDS}: ${figures(found, 'ms')}; ${(found.Tandem / found.tmux).toFixed(2)}× tmux's time (target: 1×, or under ${SOON_ENOUGH_MS} ms)`,
      );
      return found.Tandem <= Math.max(found.tmux, SOON_ENOUGH_MS);
    } finally {
      ours.close();
      await server.close();
    }
  });
}
