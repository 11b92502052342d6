import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { pairDevice } from '../test/support/client';
import { serve } from './support/agents';
import { type App, ELECTRON, ROOT } from './support/app';
import { expect, test } from './support/fixtures';

const doctor = (app: App, env = {}) =>
  spawnSync(process.execPath, [join(ROOT, 'bin/tandem.js'), 'doctor'], {
    env: { ...app.env, ELECTRON_OVERRIDE_DIST_PATH: dirname(ELECTRON), ...env },
    encoding: 'utf8',
  });

test('with Tandem stopped, the doctor names each problem and its fix', async ({ unstarted: app }) => {
  const squatter = createServer();
  await once(squatter.listen(0, '127.0.0.1'), 'listening');
  const { port } = squatter.address() as AddressInfo;
  app.writeSettings({ 'font.size': 'big', 'remote.port': port, 'agents.acp': { Mine: ['no-such-agent'] } });
  const { status, stdout } = doctor(app, { SHELL: '/no/shell', ELECTRON_OVERRIDE_DIST_PATH: app.home });
  squatter.close();
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /Electron does not run.*\n.*Point[^]*font\.size.*\n.*Correct line 2[^]*\/no\/shell.*\n.*Set SHELL[^]*no-such-agent.*\n.*Install it[^]*EADDRINUSE.*\n.*End the program[^]*5 problems/,
  );
});

test('a running Tandem logs its errors, and the doctor reaches both listeners', async ({
  unstarted: app,
}) => {
  app.writeSettings({ 'font.size': 'big' });
  await serve(app);
  expect(readFileSync(join(app.dataFolder, 'errors.log'), 'utf8')).toContain('font.size');
  app.writeSettings({});
  await pairDevice(app.owner);
  writeFileSync(join(app.home, '.bash_profile'), 'exec dash');
  expect(doctor(app).stdout).toMatch(
    /errors\.log[^]*A shared shell, bash, ran a command.*\n.*hand the terminal to dash, so bash stands in[^]*The API answers[^]*phones answers[^]*No problems/,
  );
});
