import { expect, test } from 'vitest';
import { openShared } from '@test/support/sharing/shared';

test.each(['run', 'input'])('a pattern matches the output and never the echo, after %s', async (how) => {
  const { write, run, call, wait } = await openShared('bash');
  const command = 'until [ -e go ]; do sleep 0.05; done; echo READY; sleep 600';
  await (how === 'run' ? run(command, { timeout_ms: 0 }) : call('input', { text: `${command}\r` }));
  expect(await wait('pattern', { pattern: 'READY', timeout_ms: 400 })).toMatchObject({
    state: 'running',
    output: '',
  });
  write('go', '');
  for (let round = 0; round < 2; round++) {
    expect(await wait('pattern', { pattern: '^READY$' })).toMatchObject({
      state: 'matched',
      output: 'READY',
    });
  }
});

test("a pattern does not match an earlier command's output, and a command that ends without it is done", async () => {
  const { run, call, wait } = await openShared('bash');
  await run('echo READY');
  await call('input', { text: 'sleep 0.2; echo crashed; false\r' });
  expect(await wait('pattern', { pattern: 'READY' })).toMatchObject({
    state: 'done',
    exit_code: 1,
    output: 'crashed',
  });
});

test('a pattern is found far into a flood, across colours, and from a job left in the background', async () => {
  const { run, wait } = await openShared('bash');
  await run(String.raw`seq 200000; printf 'Lis\e[1mtening\e[m on 80\n'; seq 200000`, { timeout_ms: 0 });
  expect(await wait('pattern', { pattern: '(?i)listening on \\d+' })).toMatchObject({ state: 'matched' });
  await wait('done');
  await run('(sleep 0.3; echo LATER) &');
  expect(await wait('pattern', { pattern: 'LATER' })).toMatchObject({ state: 'matched' });
});

test('a slow pattern is refused, and other calls are answered meanwhile; a bad one names the field', async () => {
  const { agent, shell, run, call } = await openShared('bash');
  await run(`echo ${'a'.repeat(80)}!`);
  const wait = (pattern?: string) =>
    agent.send('POST', 'ptyshell/wait', { shell_id: shell, until: 'pattern', pattern });
  let settled = false;
  const slow = wait('^(a+)+$').finally(() => (settled = true));
  for (let round = 0; round < 20; round++) await call('status');
  expect(settled).toBe(false);
  expect(await slow).toMatchObject({
    status: 400,
    body: { error: expect.stringMatching(/^pattern: it took over 2 s/) },
  });
  for (const bad of ['(', undefined]) {
    expect(await wait(bad)).toMatchObject({
      status: 400,
      body: { error: expect.stringMatching(/^pattern: /) },
    });
  }
});

test('quiet waits for output to stop', async () => {
  const { run, wait } = await openShared('bash');
  await run('seq 3; sleep 600', { timeout_ms: 0 });
  await wait('pattern', { pattern: '3' });
  expect(await wait('quiet', { quiet_ms: 200 })).toMatchObject({
    state: 'quiet',
    output: '1\n2\n3',
    foreground: 'sleep',
  });
  expect(await wait('quiet', { quiet_ms: 60_000, timeout_ms: 100 })).toMatchObject({ state: 'running' });
});

test('each question is reported once, and the next is reported even in the same words', async () => {
  const { run, call, wait } = await openShared('bash');
  expect(await run('while read -p "more? " a && [ "$a" = y ]; do :; done')).toMatchObject({
    state: 'needs_input',
  });
  expect(await wait('done', { timeout_ms: 600 })).toMatchObject({ state: 'running' });
  await call('input', { text: 'y\r' });
  expect(await wait('done')).toMatchObject({
    state: 'needs_input',
    output: expect.stringMatching(/^more\? y\nmore\? ?$/),
  });
  await call('input', { text: 'n\r' });
  expect(await wait('done')).toMatchObject({ state: 'done' });
});

test('a full-screen program that never goes quiet needs input all the same', async () => {
  const { run } = await openShared('bash');
  expect(await run('htop -d 1')).toMatchObject({
    state: 'needs_input',
    output: expect.stringContaining('Load average'),
  });
});

test('text and Enter reach a program that takes a fast Enter as part of a paste, and are submitted once', async () => {
  const { write, run, call, wait } = await openShared('bash');
  // A stand-in for an agent's text UI: Enter submits only when it comes in a read of its own.
  write(
    'ui.cjs',
    `let line = '';
     process.stdin.setRawMode(true).on('data', (keys) => {
       if (String(keys) !== '\\r') return void (line += keys);
       console.log('submitted ' + JSON.stringify(line));
       process.exit(0);
     });
     process.stdout.write('> ');`,
  );
  expect(await run(`ELECTRON_RUN_AS_NODE=1 '${process.execPath}' ui.cjs`)).toMatchObject({
    state: 'needs_input',
  });
  await call('input', { text: 'hello', keys: ['enter'] });
  expect(await wait('done')).toMatchObject({ state: 'done', output: '> submitted "hello"' });
});

test("run and wait give 404 for any shell but the pane's shared one", async () => {
  const { tandem, agent } = await openShared('bash');
  for (const shell_id of [await tandem.openPane(), (await tandem.openShared()).shell, 'unknown']) {
    expect((await agent.send('POST', 'ptyshell/run', { shell_id, command: 'true' })).status).toBe(404);
    expect((await agent.send('POST', 'ptyshell/wait', { shell_id, until: 'done' })).status).toBe(404);
  }
});
