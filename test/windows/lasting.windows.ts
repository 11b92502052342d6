// What is stored, what comes back after a quit or a kill, and what is left running.
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { screenshot } from '../support/attachments/images';
import { isListening } from '../support/listening';
import { overwritePage, pagesWith } from '../support/storage/damage';
import { story } from '../support/story';
import { until } from '../support/wait';
import { LISTENER, portIn } from './support/listener';
import { NODE, WindowsTandem } from './support/tandem';

const stops = (port: number) =>
  until(
    () => isListening(port),
    (listening) => !listening,
  );

describe('one data folder', () => {
  const scene = story(async (later) => {
    const tandem = await new WindowsTandem({}, [], later).start();
    tandem.write('listen.cjs', LISTENER);
    const listenIn = async (pane: string) => portIn(await tandem.shows(pane, /port \d+/));
    return { tandem, listenIn };
  });

  test('a second Tandem is refused', async () => {
    const { child, printed } = scene().tandem.serve();
    expect(await once(child, 'exit')).toEqual([1, null]);
    expect(printed()).toContain('already');
  });

  test('a file that another program has open is replaced once it lets go, and until then is left whole', async () => {
    const { tandem } = scene();
    const hold = `const fs = require('fs'), file = fs.openSync('data/settings.json');
      console.log('held');
      setInterval(() => fs.existsSync('let-go') && fs.readdirSync('data').some((name) => name.endsWith('.tmp')) && process.exit(), 20);`;
    await until(tandem.node(tandem.write('hold.cjs', hold)).printed, (text) => text.includes('held'));
    const before = tandem.read('data/settings.json');
    const change = () => tandem.owner.send('PATCH', 'settings', { set: { 'font.size': 17 } });
    expect((await change()).body.error).toContain('another program may have it open');
    expect(tandem.read('data/settings.json')).toBe(before);
    tandem.write('let-go', '');
    expect((await change()).status).toBe(200);
    expect(JSON.parse(tandem.read('data/settings.json')!)['font.size']).toBe(17);
  });

  test('a picture is decoded, and a file with a name that Windows reserves is stored', async () => {
    const { owner } = scene().tandem;
    const upload = async (name: string, body: BodyInit) => {
      const url = `${owner.origin}/api/v1/attachments/upload?name=${name}`;
      return (await fetch(url, { method: 'POST', body, headers: { 'X-AuthKey': owner.credential! } })).json();
    };
    expect(await upload('shot.png', new Uint8Array(screenshot(64, 48)))).toMatchObject({ kind: 'image' });
    const { id } = await upload('CON.txt', 'reserved');
    expect((await owner.send('GET', `attachments/${id}/original`)).body).toBe('reserved');
  });

  test('closing a pane ends what its shell started', async () => {
    const { tandem, listenIn } = scene();
    const pane = await tandem.openPane();
    await tandem.shows(pane, 'PS ');
    await tandem.type(pane, 'node listen.cjs\r');
    const port = await listenIn(pane);
    await tandem.owner.delete(`panes/${pane}`);
    await stops(port);
    expect((await tandem.owner.get('panes')).panes).toEqual([]);
  });

  test('after a quit a pane is back in its directory, with its output, and nothing runs on', async () => {
    const { tandem, listenIn } = scene();
    mkdirSync(join(tandem.folder, 'папка'));
    const pane = await tandem.openPane();
    await tandem.shows(pane, 'PS ');
    await tandem.type(pane, 'cd папка\r');
    await tandem.shows(pane, 'папка>');
    await tandem.type(pane, 'node ..\\listen.cjs\r');
    const port = await listenIn(pane);
    await tandem.quit();
    await stops(port);
    await tandem.start();
    expect((await tandem.owner.get('panes')).panes).toMatchObject([
      { block_id: pane, cwd: tandem.at('папка') },
    ]);
    await tandem.shows(pane, new RegExp(`port ${port}[^]*папка>`));
    await tandem.owner.delete(`panes/${pane}`);
  });

  test("after a kill the next start has the panes, and no shell's or job's program runs on", async () => {
    const { tandem, listenIn } = scene();
    const pane = await tandem.openPane({ command: [NODE, 'listen.cjs'] });
    const { agent, pane: agents } = await tandem.openAgent();
    const { shell_id } = await agent.post('shell/create', { cmd: 'node listen.cjs' });
    const job = await agent.post('shell/wait', { shell_id, until: 'pattern', pattern: 'port \\d+\\s' });
    const ports = [await listenIn(pane), portIn(job.output)];
    const noted = ` ${/pid (\d+)/.exec(job.output)![1]}@`;
    await until(() => tandem.read('data/tandem.db-wal')!.includes(noted), Boolean);
    await tandem.kill();
    await tandem.start();
    await Promise.all(ports.map(stops));
    expect((await tandem.owner.get('panes')).panes.map(({ block_id }) => block_id)).toEqual([pane, agents]);
  });

  test('a damaged database is replaced with what could be saved', async () => {
    const { tandem } = scene();
    const before = (await tandem.owner.get('panes')).panes.length;
    await tandem.quit();
    const database = join(tandem.dataFolder, 'tandem.db');
    overwritePage(database, pagesWith(database, 'port ')[0]!);
    await tandem.start();
    expect((await tandem.owner.get('notices')).notices).toContainEqual(
      expect.objectContaining({ text: expect.stringContaining('The database was damaged') }),
    );
    expect((await tandem.owner.get('panes')).panes).toHaveLength(before);
  });
});
