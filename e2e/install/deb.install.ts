// The .deb, installed by dpkg in a throwaway copy of this system, and used by somebody who is not root.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '../../test/support/client';
import { until } from '../../test/support/wait';
import { ROOT } from '../support/app';
import { expect, test } from '../support/fixtures';
import { shownPane } from './shown-pane';
import { copySystem, type Ran, type SystemCopy } from './system-copy';

const { version, desktopName } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const INSTALL = `dpkg --install /given/tandem_${version}_$(dpkg --print-architecture).deb`;
const INSTANCE = '.local/share/tandem/instance.json';

async function output(running: Promise<Ran>): Promise<string> {
  const { code, text } = await running;
  expect(code, text).toBe(0);
  return text.trim();
}

test.describe.serial('the .deb', () => {
  let system: SystemCopy;
  const root = (script: string) => output(system.root(script));
  const user = (script: string) => output(system.user(script));
  const leftovers = () => root(`find /etc /opt /usr/bin /usr/share /var/lib/dpkg -iname '*tandem*'`);

  /** Starts the app with a command, and waits until its window shows a pane. */
  async function open(command: string) {
    const ended = system.user(command);
    const instance = await until(
      () => system.user(`cat ${INSTANCE}`),
      ({ code }) => code === 0,
    );
    const { url, key, pid } = JSON.parse(instance.text);
    const owner = new Client(url, key);
    const pane = await shownPane(owner);
    return { owner, pane, quit: () => user(`kill ${pid}`).then(() => output(ended)) };
  }

  test.beforeAll(async () => {
    execFileSync('npm', ['run', '--silent', 'package'], {
      cwd: ROOT,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    system = await copySystem(join(ROOT, 'dist'));
    await root('dpkg --purge tandem');
  });
  test.afterAll(() => system?.stop());

  test('installs the command, and a valid desktop entry whose program and icon are there', async () => {
    await root(INSTALL);
    expect(await user('tandem --version')).toBe(version);
    expect(await user('tandem doctor')).toContain('No problems.');
    const entry = `/usr/share/applications/${desktopName}`;
    expect(await user(`desktop-file-validate ${entry}`)).toBe('');
    await user(`test -x $(sed -n 's/^Exec=//p' ${entry})`);
    await user(`test -r /usr/share/icons/hicolor/512x512/apps/$(sed -n 's/^Icon=//p' ${entry}).png`);
    const wrong = String.raw`\( -xtype l -o ! -user root -o ! -perm -o=r -o ! -type l -perm /go=w \)`;
    expect(await root(`find /opt/Tandem ${wrong}`)).toBe('');
  });

  test('`tandem` opens a sandboxed window, and an agent runs a command on the shared shell', async () => {
    expect((await system.user('unshare --user true')).code).not.toBe(0);
    const { owner, pane, quit } = await open('tandem');
    const { token } = await owner.post(`panes/${pane}/token`);
    // A shell with NoNewPrivs could not run sudo.
    const command = 'id -un; tandem --version; grep NoNewPrivs /proc/self/status | tr -d "\\t"; (exit 3)';
    expect(await owner.as(token).post('ptyshell/run', { command })).toMatchObject({
      output: `tandem-test\n${version}\nNoNewPrivs:0`,
      exit_code: 3,
    });
    // A sandboxed renderer keeps the command line of the process that it was forked from. Only it has this thread.
    const renderer = await root(
      'cat /proc/$(grep -slx Compositor /proc/*/task/*/comm | head -n 1 | cut -d/ -f3)/status',
    );
    expect(renderer).toMatch(/^Seccomp:\s2$/m);
    // It has a pid in the copy of the system, and another in the sandbox.
    expect(renderer).toMatch(/^NSpid:\s\d+\s\d+/m);
    await quit();
  });

  test('the desktop entry opens the window, after the package is installed over itself', async () => {
    await root(INSTALL);
    const { quit } = await open(`$(sed -n 's/^Exec=//p' /usr/share/applications/${desktopName})`);
    await quit();
  });

  test('with a helper as npm installs it, `tandem` and the doctor give the command that mends it', async () => {
    await root('chown tandem-test /opt/Tandem/chrome-sandbox; chmod 755 /opt/Tandem/chrome-sandbox');
    const [launch, doctor] = [await system.user('tandem'), await system.user('tandem doctor')];
    const fix = /sudo chown .*/.exec(launch.text)![0];
    expect(doctor).toMatchObject({ code: 1, text: expect.stringContaining(fix) });
    await root(fix.replaceAll('sudo ', ''));
    expect(await user('tandem doctor')).toContain('No problems.');
    await (await open('tandem')).quit();
  });

  test('the AppArmor profile is installed only where the parser accepts it', async () => {
    const installedWithParser = async (code: number) => {
      await root(`mkdir -p /etc/apparmor.d; rm -f /etc/apparmor.d/tandem-desktop /usr/sbin/apparmor_parser
        printf '#!/bin/sh\\nexit ${code}\\n' >/usr/sbin/apparmor_parser; chmod +x /usr/sbin/apparmor_parser
        /var/lib/dpkg/info/tandem.postinst configure`);
      return (await system.root('grep -q userns, /etc/apparmor.d/tandem-desktop')).code === 0;
    };
    expect([await installedWithParser(1), await installedWithParser(0)]).toEqual([false, true]);
  });

  test("removing it leaves nothing but the user's data", async () => {
    await root('dpkg --remove tandem');
    expect(await leftovers()).toMatch(/^(\/var\/lib\/dpkg\/info\/tandem\.\w+\n?)*$/);
    await root('dpkg --purge tandem');
    expect(await leftovers()).toBe('');
    await user('test -s .local/share/tandem/tandem.db');
  });
});
