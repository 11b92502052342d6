import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { endDurables } from '@test/support/machines/leftovers';
import { story } from '@test/support/story';
import { PROMPT, startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

/** Prints its queries once the file `go` is there, and shows what it read until a silence, which a full stop shortens. */
const ASKER = String.raw`
import os, select, sys, termios, time, tty
queries, seconds = sys.argv[1].replace('E', '\x1b'), float(sys.argv[2])
before = termios.tcgetattr(0)
tty.setraw(0)
while not os.path.exists('go'): time.sleep(0.02)
os.write(1, queries.encode())
open('asked', 'w')
got = b''
while select.select([0], [], [], 0.2 if b'.' in got else seconds)[0]:
    got += os.read(0, 999)
    open('got', 'wb').write(got.replace(b'\x1b', b'E'))
termios.tcsetattr(0, termios.TCSANOW, before)
print('read <' + got.decode().replace('\x1b', 'E') + '>')
`;
const BOTH = 'E[?uE]7501;?E\\';

describe('in a durable shell, a query that tmux leaves unanswered', () => {
  const scene = story(async (later) => {
    const tandem = await startTandem({ later });
    later(async () => {
      await tandem.stop();
      endDurables(join(tandem.dataFolder, 'durable'));
    });
    const path = (name: string) => join(tandem.home, name);
    writeFileSync(path('ask.py'), ASKER);
    const pane = await tandem.openPane({ durable: true, cwd: tandem.home, cols: 200 });
    await tandem.shows(pane, PROMPT);
    function ask(queries: string, seconds = 99, first = 'touch go') {
      for (const name of ['go', 'asked', 'got']) rmSync(path(name), { force: true });
      return tandem.type(pane, `clear; ${first}; python3 ask.py '${queries}' ${seconds}\r`);
    }
    const got = () => (existsSync(path('got')) ? readFileSync(path('got'), 'utf8') : '');
    /** Ends the asker, and gives all else that it read. */
    async function finish() {
      await tandem.type(pane, '.');
      return /read <(.*)>/.exec(await tandem.shows(pane, /read <.*>\n\$$/))![1]!.replace('.', '');
    }
    return { tandem, pane, path, ask, got, finish };
  });

  test('is answered once, to a program that waits for it', async () => {
    const { ask, got, finish } = scene();
    await ask(`E[>5u${BOTH}`);
    await expect.poll(got).not.toBe('');
    expect(await finish()).toBe('E[?5uE]7501;?E\\');
  });

  test('is not answered twice, where only some versions of tmux answer it', async () => {
    const { ask, got, finish } = scene();
    await ask('E]11;?E\\');
    await expect.poll(got).not.toBe('');
    expect(await finish()).toMatch(/^E\]11;rgb:[\da-f/]+E\\$/);
  });

  test("is not answered after tmux's answer to the end marker, though a later one is", async () => {
    const { ask, got, finish } = scene();
    await ask(`E[<u${BOTH}E[cE[?u`);
    await expect.poll(got).toContain('u');
    expect(await finish()).toMatch(/^E\[\?[\d;]+cE\[\?0u$/);
  });

  test('is not answered from the spool', async () => {
    const { tandem, pane, path, ask, finish } = scene();
    await ask(BOTH, 99, 'echo begun');
    await tandem.shows(pane, /^begun$/);
    await tandem.stop();
    writeFileSync(path('go'), '');
    await until(() => existsSync(path('asked')), Boolean);
    await tandem.start();
    await expect.poll(() => tandem.shell(pane).durability!.late).toBe(false);
    expect(await finish()).toBe('');
  });

  test('never reaches a prompt, whenever its asker stops reading', async () => {
    const { tandem, pane, path, ask } = scene();
    for (const seconds of [0, 0.01, 0.02]) {
      await ask(BOTH, seconds, `touch go; echo ${seconds}`);
      await tandem.shows(pane, new RegExp(`^${seconds}\nread <>\n\\$$`));
    }
    const nested = String.raw`PS1='$ \[\e[?u\]' bash --norc`;
    await tandem.type(pane, `clear; (sleep 0.3 && touch waited &); ${nested}\r`);
    await until(() => existsSync(path('waited')), Boolean);
    await tandem.type(pane, 'echo clean\r');
    expect(await tandem.shows(pane, /\n\$$/)).toBe('$ echo clean\nclean\n$');
  });
});
