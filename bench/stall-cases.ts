// The things that one pane or one caller can do which are most likely to hold up the rest. Each uses only the API.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pairDevice } from '../test/support/client.ts';
import { screenShows } from '../test/support/wait.ts';
import { SIZE } from './loads.ts';
import { PageClient } from './page-client.ts';
import type { Running } from './tandem.ts';

export interface StallCase {
  title: string;
  settings?: object;
  /** Gives the work to measure, which throws if its result is wrong. */
  prepare(this: void, tandem: Running): Promise<() => Promise<unknown>>;
}

/** Longer than Tandem puts off storing a flood and its checkpoint. */
const STORED_MS = 7000;
const PATIENCE_MS = 600_000;
export const HOUR_OF_REDRAWS = 36_000;
export const LONG_SCROLLBACK = { 'terminal.scrollback': 100_000 };

const link = (uri: string, text: string) => `\x1b]8;;${uri}\x1b\\${text}\x1b]8;;\x1b\\`;
const repeated = (count: number, piece: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => piece(n)).join('');

export const redrawnLinks = (count: number, from = 0) =>
  repeated(count, (n) => `\r${link(`https://ci.test/runs/${from + n}`, `run ${from + n}`)}\x1b[K`);
/** A command that prints this many lines of 79 characters. */
export const printLines = (count: number) => `seq -f '%08.0f ${'tandem '.repeat(9)}stalls.' ${count}`;
/** 100 KB of each kind of sequence that costs a screenful. */
export const COSTLY = ['\x1bc', '\x1b[2J', '\x1b#8', '\x1b[?1049h\x1b[?1049l', 'x\x1b[9999b', '\x1b[99L'].map(
  (sequence) => sequence.repeat(100_000 / sequence.length),
);

/** A pane with a prompt. Its commands are typed, so that nothing reads their output. */
export async function openShell({ owner, env }: Running, fields: object = SIZE) {
  const { block_id: id } = await owner.post('panes', { view: 'term', ...fields });
  await screenShows(owner, id, '$');
  let count = 0;
  const shows = async (text: string) => {
    const deadline = Date.now() + PATIENCE_MS;
    while (!(await owner.get(`shells/${id}/screen`)).lines.join('').includes(text)) {
      if (Date.now() > deadline) throw new Error(`The pane never showed "${text}".`);
      await sleep(50);
    }
  };
  const enter = async (command: string) => {
    await owner.post(`shells/${id}/keys`, { text: `${command}; echo do''ne-${++count}.\r` });
    await shows(`done-${count}.`);
  };
  /** Gives the command that prints this output. */
  const fileOf = (name: string, output: string) => {
    writeFileSync(join(env.HOME!, name), output);
    return `cat ~/${name}`;
  };
  return { id: id as string, enter, fileOf };
}

/** The same, with a page's view of it. */
async function openWatched(tandem: Running) {
  const shell = await openShell(tandem);
  return { ...shell, view: await PageClient.open(tandem.owner, shell.id) };
}

export const STALL_CASES: Record<string, StallCase> = {
  erase: {
    title: 'Erase one line, with 40 full logs stored',
    async prepare(tandem) {
      for (let count = 0; count < 40; count++) await (await openShell(tandem)).enter(printLines(110_000));
      const shell = await openWatched(tandem);
      await shell.enter('echo secret');
      await sleep(STORED_MS);
      return () => tandem.owner.post(`shells/${shell.id}/erase`);
    },
  },
  links: {
    title: 'Redraw a link 36,000 times, scroll it away, and list 15,000 more',
    async prepare(tandem) {
      const { enter, fileOf } = await openWatched(tandem);
      const status = fileOf('status', redrawnLinks(HOUR_OF_REDRAWS));
      const listing = fileOf(
        'listing',
        repeated(15_000, (n) => link(`file:///folder/${n}`, `file-${n}`) + (n % 8 === 7 ? '\n' : '  ')),
      );
      return async () => {
        for (const command of [status, 'seq 6000', listing]) await enter(command);
      };
    },
  },
  resets: {
    title: 'Print 100 KB of resets, and of five other costly sequences',
    async prepare(tandem) {
      const { enter, fileOf } = await openWatched(tandem);
      const commands = COSTLY.map((output, index) => fileOf(`costly-${index}`, output));
      return async () => {
        for (const command of commands) await enter(command);
      };
    },
  },
  reads: {
    title: 'Run a command that prints each of those, and read its output',
    async prepare(tandem) {
      const { id, fileOf } = await openWatched(tandem);
      const commands = COSTLY.map((output, index) => fileOf(`costly-${index}`, output));
      return async () => {
        for (const command of commands) {
          await tandem.owner.post(`shells/${id}/run`, { command });
          await tandem.owner.post(`shells/${id}/command-text`);
          await tandem.owner.post(`shells/${id}/read`);
        }
      };
    },
  },
  resize: {
    title: 'Resize 100,000 lines of scrollback by one column, and back',
    settings: LONG_SCROLLBACK,
    async prepare(tandem) {
      const { enter, view } = await openWatched(tandem);
      await enter(printLines(100_000));
      await sleep(STORED_MS);
      return async () => {
        view.resize({ ...SIZE, cols: SIZE.cols + 1 });
        await sleep(2000);
        view.resize(SIZE);
      };
    },
  },
  search: {
    title: 'Search 50,000 commands for 500 one-letter words',
    async prepare(tandem) {
      const { owner } = tandem;
      const letters = 'abcdefghijklmnopqrstuvwxy';
      const { id, enter } = await openShell(tandem);
      for (let from = 0; from < 50_000; from += 5000) {
        await owner.post(`shells/${id}/keys`, { text: repeated(5000, (n) => `: ${letters} ${from + n}\r`) });
        await enter(':');
      }
      await sleep(STORED_MS);
      const early = await owner.post('history/search', { query: `${letters} 100`, limit: 500 });
      if (!early.commands.some(({ command }: any) => command.endsWith(' 100')))
        throw new Error('The history lacks the commands that were typed.');
      // Every command has each word but the last, so none can be ruled out early.
      const query = `${repeated(499, (n) => `${letters[n % letters.length]} `)}z`;
      return () => owner.post('history/search', { query });
    },
  },
  close: {
    title: 'Close one pane of 400',
    async prepare(tandem) {
      const shells: string[] = [];
      while (shells.length < 399) shells.push((await openShell(tandem)).id);
      await sleep(STORED_MS);
      return () => tandem.owner.delete(`panes/${shells[200]}`);
    },
  },
  connections: {
    title: 'Hold 768 idle connections to the remote listener, and connect a phone',
    settings: { 'remote.host': '127.0.0.1' },
    async prepare({ owner }) {
      const { client: phone } = await pairDevice(owner);
      const { hostname, port } = new URL(phone.origin);
      return async () => {
        const idle = [];
        try {
          while (idle.length < 768) {
            const socket = connect(Number(port), hostname).on('error', () => socket.destroy());
            idle.push(socket);
            await once(socket, 'connect');
          }
          await phone.get('/agentmux/viewer/hello');
        } finally {
          for (const socket of idle) socket.destroy();
        }
      };
    },
  },
};
