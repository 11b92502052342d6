// An attached client types and watches over a link that loses bytes and breaks.
import { until } from '../../test/support/wait.ts';
import { Attached } from '../attached.ts';
import type { Dice } from '../dice.ts';
import { type Act, PROMPT, type Stage } from '../stage.ts';
import { floodOf } from './output.ts';

const KEYS = ['é', '漢', '\r', '\t', '\x7f', '\x03', '\x1b[A', '\x1b[15~', '\x1bx'];
const DRAWINGS = [
  String.raw`\e[1;31mred\e[m `,
  String.raw`\e[38;2;1;2;3m漢字\e[m`,
  String.raw`\e[5;7Hplaced`,
  String.raw`\e[2J`,
  String.raw`\e[3L`,
  String.raw`\e[2M`,
  String.raw`\e[4P`,
  String.raw`\e[2;9r\e[9H\n\n\e[r`,
  String.raw`\e[?1049hother\e[?1049l`,
  String.raw`%0170d`,
  String.raw`\n\n\n`,
];

/** A program keeps every byte that it gets, up to a full stop, while the link misbehaves. */
async function keys(stage: Stage, dice: Dice, client: Attached, pane: string): Promise<void> {
  const { ledger } = stage;
  const file = dice.word();
  const typed = Array.from({ length: dice.between(5, 20) }, () => dice.word() + dice.pick(KEYS));
  const keep = `head -c ${Buffer.byteLength(typed.join('')) + 1} > ${file}`;
  await client.type(`clear; stty raw -echo; echo rea''dy; ${keep}; stty sane; echo\r`);
  await stage.shows(pane, /^ready/);
  const { relay } = client;
  for (const text of typed) {
    const fault = dice.oneIn(6) && dice.pick(['up', 'down', 'neither']);
    if (fault && fault !== 'neither') relay.losing = fault;
    await client.type(text);
    if (!fault) continue;
    await dice.dawdle(100);
    relay.cut();
    ledger.did("attached clients' links cut");
  }
  await client.type('.');
  ledger.did('pieces typed by attached clients', typed.length);
  await ledger.becomes(18, 'each key arrives once, in order', async () => [
    stage.read(file),
    `${typed.join('')}.`,
  ]);
  await stage.shows(pane, PROMPT);
}

/** Opens a pane with a client attached, for as long as `work` takes. */
async function withAttached(
  stage: Stage,
  dice: Dice,
  durable: boolean,
  work: (client: Attached, pane: string) => Promise<void>,
): Promise<void> {
  const pane = await stage.open({ view: 'term', durable });
  const client = new Attached(stage, pane);
  try {
    await client.start();
    await client.mirrors();
    await work(client, pane);
    await client.mirrors();
    await keys(stage, dice, client, pane);
    await client.mirrors();
    await client.detach();
  } finally {
    client.dispose();
  }
  await stage.close(pane);
}

export const attach: Act = (stage, dice) =>
  withAttached(stage, dice, dice.oneIn(3), async (client, pane) => {
    for (let left = dice.between(1, 3); left > 0; left--) {
      const word = dice.word();
      const drawing = Array.from({ length: 12 }, () => dice.pick(DRAWINGS)).join('');
      const flood = floodOf(dice.pick([10, 1000, 30_000]));
      await stage.type(pane, `${flood}; printf $'${drawing}\\e[999H\\n'; echo ${word}\r`);
      await dice.dawdle(100);
      if (dice.oneIn(3)) client.relay.cut();
      if (dice.oneIn(2)) {
        const [rows, cols] = [dice.between(12, 50), dice.between(60, 160)];
        await client.tmux('resize-window', '-x', String(cols), '-y', String(rows + 1));
        await until(
          () => stage.owner.get(`shells/${pane}/screen`),
          (screen) => screen.rows === rows && screen.cols === cols,
        );
      }
      await stage.shows(pane, new RegExp(`\n${word}\n\\$$`));
      await client.mirrors();
    }
  });

/** The app quits or is killed under an attached client, which must find the next one by itself. */
export const restartAttached: Act = (stage, dice) =>
  withAttached(stage, dice, dice.oneIn(2), async (client, pane) => {
    await stage.app.end(dice.pick(['SIGTERM', 'SIGKILL']));
    await stage.app.start();
    stage.rendererKills = [];
    stage.ledger.did('restarts under an attached client');
    await client.point();
    await stage.shows(stage.front, PROMPT);
    await stage.show(stage.front);
    await stage.shows(pane, PROMPT);
  });
