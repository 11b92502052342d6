import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive } from '@test/support/children';
import { endDurables, foldersIn, REMOTE_DURABLES } from '@test/support/machines/leftovers';
import { BOX, startSshd } from '@test/support/machines/sshd';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

async function setUp(where: 'local' | 'ssh' = 'local') {
  const sshd = where === 'ssh' ? await startSshd() : undefined;
  if (sshd) onTestFinished(sshd.stop);
  const tandem = await startTandem({ settings: sshd?.settings, env: { TMUX_TMPDIR: scratchFolder() } });
  const home = sshd?.home ?? tandem.home;
  const durables = sshd ? join(home, REMOTE_DURABLES) : join(tandem.dataFolder, 'durable');
  const pane = await tandem.openPane({ durable: true, connection: sshd && BOX });
  await tandem.shows(pane, /\$$/);
  await tandem.type(pane, 'echo "shell $$"\r');
  const pid = Number(/shell (\d+)\n.*\$$/.exec(await tandem.shows(pane, /shell \d+\n.*\$$/))![1]);
  const folder = foldersIn(durables)[0]!;
  const socket = readFileSync(join(folder, 'socket'), 'utf8').trim();
  const server = Number(execFileSync('tmux', ['-S', socket, 'display', '-p', '#{pid}']));
  onTestFinished(async () => {
    await tandem.stop();
    endDurables(durables);
    if (isAlive(server)) process.kill(server);
  });
  let asked = 0;
  return {
    tandem,
    sshd,
    pane,
    pid,
    home,
    folder,
    socket,
    server,
    durables,
    database: join(tandem.dataFolder, 'tandem.db'),
    /** The pid of the shell that answers in the pane now. */
    answering: async (id: string = pane): Promise<number> => {
      await until(
        () => tandem.shell(id as typeof pane).durability!,
        ({ late, disconnected }) => !late && !disconnected,
      );
      await tandem.type(id, `echo "answer${++asked} $$"\r`);
      const answer = new RegExp(`answer${asked} (\\d+)\n.*\\$$`);
      return Number(answer.exec(await tandem.shows(id, answer))![1]);
    },
  };
}

const gone = (pid: number) =>
  until(
    () => isAlive(pid),
    (alive) => !alive,
  );

test('a shell is found again after a cleaner has removed its socket, and after its own folder has gone', async () => {
  const { tandem, pane, pid, socket, folder, answering } = await setUp();
  await tandem.stop();
  rmSync(dirname(socket), { recursive: true });
  await tandem.start();
  expect(await answering()).toBe(pid);
  expect(await tandem.shows(pane, 'answer1')).not.toMatch(/restored|not kept/);
  await tandem.stop();
  rmSync(folder, { recursive: true });
  await tandem.start();
  expect(await answering()).toBe(pid);
});

test('a shell that was closed just before a crash is ended at the next start, even with no socket', async () => {
  const { tandem, database, socket, server } = await setUp();
  await tandem.stop();
  rmSync(socket);
  new Sqlite(database).exec('UPDATE durables SET block_id = NULL').close();
  await tandem.start();
  await gone(server);
});

test.each(['local', 'ssh'] as const)(
  '%s: a shell outlasts the database, and comes back in a pane',
  async (where) => {
    const { tandem, pane, pid, database, answering } = await setUp(where);
    await tandem.stop();
    rmSync(database);
    await tandem.start();
    expect((await tandem.owner.get('panes')).panes).toMatchObject([
      { block_id: pane, durable: true, private: true },
    ]);
    expect(tandem.services.notices.all).toMatchObject([{ text: expect.stringContaining('1 shell') }]);
    expect(await answering()).toBe(pid);
    expect(await tandem.shows(pane, `shell ${pid}`)).not.toContain('not kept');
    expect((await tandem.owner.get(`shells/${pane}/commands`)).commands.at(-1)).toMatchObject({
      exit_code: 0,
    });
    await tandem.owner.delete(`panes/${pane}`);
    await gone(pid);
    await tandem.restart();
    expect([tandem.services.panes.all, foldersIn(join(tandem.dataFolder, 'durable'))]).toEqual([[], []]);
  },
);

test('a shell whose pane, row or record is lost goes on, with what it has detached', async () => {
  const { tandem, pane, pid, folder, database, answering } = await setUp();
  await tandem.type(pane, '(setsid sh -c \'echo "detached $$."; exec sleep 999\' &)\r');
  const detached = Number(/detached (\d+)\./.exec(await tandem.shows(pane, /detached \d+\./))![1]);
  onTestFinished(() => {
    if (isAlive(detached)) process.kill(detached);
  });
  for (const loss of ['DELETE FROM blocks', 'DELETE FROM durables', `UPDATE durables SET known = '{'`]) {
    await tandem.stop();
    new Sqlite(database).exec(loss).close();
    await tandem.start();
    expect([await answering(), isAlive(detached), tandem.services.panes.all.length]).toEqual([pid, true, 1]);
  }
  await tandem.stop();
  for (const path of [database, join(folder, 'record.json')]) rmSync(path);
  await tandem.start();
  expect(await answering(tandem.services.panes.all[0]!.id)).toBe(pid);
});

test('a start without the database leaves shells alone, and one that is opened then is found afterwards', async () => {
  const { tandem, pid, database, answering } = await setUp();
  await tandem.stop();
  renameSync(database, `${database}.away`);
  mkdirSync(database);
  await tandem.start();
  const meanwhile = await tandem.openPane({ durable: true });
  await tandem.shows(meanwhile, /\$$/);
  const second = await answering(meanwhile);
  await tandem.stop();
  rmSync(database, { recursive: true });
  renameSync(`${database}.away`, database);
  await tandem.start();
  expect([await answering(), await answering(meanwhile)]).toEqual([pid, second]);
});

/** Stands in for a full disk under the spool: the server and all that it has started may write no byte to any file. */
function limitSpool(pid: number, bytes: '0' | 'unlimited'): void {
  spawnSync('prlimit', ['--pid', String(pid), `--fsize=${bytes}:`]);
  const children = spawnSync('ps', ['-o', 'pid=', '--ppid', String(pid)], { encoding: 'utf8' }).stdout;
  for (const child of children.match(/\d+/g) ?? []) limitSpool(Number(child), bytes);
}

test.runIf(process.platform === 'linux')(
  'the spool goes on after a full disk, and says so if output was lost while Tandem was away',
  async () => {
    const { tandem, pane, home, folder, server, answering } = await setUp();
    const spooled = () =>
      readdirSync(folder)
        .flatMap((name) => (name.startsWith('out.') ? readFileSync(join(folder, name), 'utf8') : []))
        .join('');
    const say = async (word: string) => {
      writeFileSync(join(home, word), '');
      await until(() => existsSync(join(home, `${word}.said`)), Boolean);
    };
    await tandem.type(
      pane,
      'for word in one two three four five; do until [ -e $word ]; do sleep 0.02; done; echo "<$word>"; : >$word.said; done\r',
    );
    await tandem.shows(pane, 'done');
    const { position } = tandem.shell(pane).durability as any;
    limitSpool(server, '0');
    await say('one');
    await until(
      () => (tandem.shell(pane).durability as any).position,
      (now) => now > position + 2 ** 31,
    );
    limitSpool(server, 'unlimited');
    await tandem.stop();
    await say('two');
    await say('three');
    await until(spooled, (text) => text.includes('<three>'));
    limitSpool(server, '0');
    await say('four');
    await until(
      () => readdirSync(folder),
      (names) => names.some((name) => name.startsWith('stuck.')),
    );
    limitSpool(server, 'unlimited');
    await say('five');
    await tandem.start();
    await answering();
    expect(await tandem.shows(pane, '<five>')).toMatch(
      /<one>\n<two>\n<three>\n+── some output was not kept.*\n<five>/,
    );
  },
);

test("output that is erased while its host is out of reach leaves the host's spool, even after a restart", async () => {
  const { tandem, sshd, pane, pid, folder, answering } = await setUp('ssh');
  sshd!.refuse(true);
  sshd!.drop();
  await until(() => tandem.shell(pane).state.disconnected, Boolean);
  await tandem.owner.post(`shells/${pane}/erase`);
  await tandem.stop();
  sshd!.refuse(false);
  await tandem.start();
  await answering();
  const spooled = () => spawnSync('sh', [join(folder, 'keeper'), 'read', '0'], { encoding: 'utf8' }).stdout;
  expect(await until(spooled, (text) => text.includes('answer1'))).not.toContain(`shell ${pid}`);
});

test("the spool's new start is stored after Erase, so that a crash is not taken to have lost output", async () => {
  const { tandem, pane, folder } = await setUp();
  const starts = () =>
    readdirSync(folder)
      .flatMap((name) => /^out\.(\d+)/.exec(name)?.[1] ?? [])
      .map(Number);
  const [first] = starts();
  const { log } = tandem.shell(pane).output;
  await tandem.owner.post(`shells/${pane}/erase`);
  log.close();
  const [start] = await until(starts, (all) => all.length === 1 && all[0] !== first);
  await expect
    .poll(() => tandem.rows('SELECT position FROM durables')[0].position)
    .toBeGreaterThanOrEqual(start!);
});
