import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { unless } from '@system/errors';
import { writeDecoderScript } from '@test/support/attachments/build';
import { quarters } from '@test/support/attachments/images';
import { scratchFolder } from '@test/support/system/scratch';
import { Decoder } from './decoder';

/** It says who took each file. Given one named `stuck`, it writes half a copy and never returns. */
const OBSERVED = `
import { renameSync, writeFileSync } from 'node:fs';
const emit = process.emit;
process.emit = function (event, job, ...rest) {
  if (event === 'message') {
    const stuck = job.path.endsWith('stuck');
    if (stuck) writeFileSync(job.folder + '/send.png', 'half');
    writeFileSync(job.path + '.new', JSON.stringify({ pid: process.pid, env: process.env }));
    renameSync(job.path + '.new', job.path + '.taken');
    if (stuck) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  }
  return emit.call(this, event, job, ...rest);
};`;

const isRunning = (pid: number) =>
  /^State:\s+[^Z]/m.test(
    unless(['ENOENT', 'ESRCH'], () => readFileSync(`/proc/${pid}/status`, 'utf8')) ?? '',
  );

function setUp(limits?: ConstructorParameters<typeof Decoder>[1]) {
  const root = scratchFolder();
  const build = writeDecoderScript(root, OBSERVED);
  const decoder = new Decoder(build, limits);
  onTestFinished(() => decoder.close());
  let count = 0;
  const make = (name: string) => {
    const [path, folder] = [join(root, `${++count}-${name}`), join(root, String(count))];
    mkdirSync(folder);
    writeFileSync(path, quarters(8, 8).pngSync());
    const taken = async () => {
      await expect.poll(() => existsSync(`${path}.taken`)).toBe(true);
      return JSON.parse(readFileSync(`${path}.taken`, 'utf8'));
    };
    return { path, folder, taken };
  };
  const start = (name: string) => {
    const file = make(name);
    return { ...file, decoded: decoder.decode(file.path, file.folder) };
  };
  return { build, decoder, make, start };
}

test('a decoder has a lower priority and none of the environment, writes for the owner alone, and ends when idle', async () => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'dummy');
  const { start } = setUp();
  const [good, stuck] = [start('good'), start('stuck')];
  const { pid, env } = await stuck.taken();
  expect(getPriority(pid)).toBe(Math.min(19, getPriority() + 5));
  expect(Object.keys(env).filter((name) => /KEY|HOME|^PATH/.test(name))).toEqual([]);

  expect(await good.decoded).toMatchObject({ kind: 'image' });
  const modes = readdirSync(good.folder).map((name) => [
    name,
    statSync(join(good.folder, name)).mode & 0o777,
  ]);
  expect(Object.fromEntries(modes)).toEqual({ 'send.png': 0o600, 'thumb.png': 0o600 });
  const idle = (await good.taken()).pid;
  await expect.poll(() => isRunning(idle)).toBe(false);
});

test('a decoder that is killed or hangs costs only its file, and the time of the next starts with its turn', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const { start } = setUp({ processes: 1 });
  const [killed, hung, good] = [start('stuck'), start('stuck'), start('good')];
  process.kill((await killed.taken()).pid, 'SIGKILL');
  expect(await killed.decoded).toEqual({
    kind: 'file',
    note: expect.stringContaining('crashed'),
    unsure: true,
  });

  const { pid } = await hung.taken();
  vi.advanceTimersByTime(30_000);
  expect(await hung.decoded).toEqual({ kind: 'file', note: expect.stringContaining('30 s'), unsure: true });
  expect(isRunning(pid)).toBe(false);
  expect([readdirSync(killed.folder), readdirSync(hung.folder)]).toEqual([[], []]);
  expect(await good.decoded).toMatchObject({ kind: 'image' });

  // The clock is held, so that process is still waiting for another file.
  process.kill((await good.taken()).pid, 'SIGKILL');
  expect(await start('good').decoded).toMatchObject({ kind: 'image' });
});

test('the queue is bounded, and closing settles all that is in it', async () => {
  const { start, decoder } = setUp({ processes: 1, waiting: 1 });
  const [stuck, waiting, refused] = [start('stuck'), start('good'), start('good')];
  expect(await refused.decoded).toMatchObject({ note: expect.stringContaining('too many'), unsure: true });
  const { pid } = await stuck.taken();
  decoder.close();
  for (const { decoded } of [stuck, waiting, start('good')])
    expect(await decoded).toMatchObject({ kind: 'file', unsure: true });
  expect([isRunning(pid), existsSync(`${waiting.path}.taken`)]).toEqual([false, false]);
});

test('a missing build or folder is a note', async () => {
  const { path, folder } = setUp().make('good');
  const decoder = new Decoder(join(folder, 'absent'));
  expect(await decoder.decode(path, folder)).toMatchObject({ kind: 'file', unsure: true });
  expect(await decoder.decode(path, join(folder, 'absent'))).toMatchObject({ kind: 'file', unsure: true });
});

test('a decoder that is stuck does not outlive a Tandem that is killed', async () => {
  const { build, make } = setUp();
  const { path, folder, taken } = make('stuck');
  const [hooks, source] = ['../../../../test/support/attachments/run-source.ts', 'decoder.ts'].map(
    (name) => new URL(name, import.meta.url).href,
  );
  const script = join(dirname(path), 'tandem.mjs');
  writeFileSync(
    script,
    `const [hooks, source, build, path, folder] = process.argv.slice(2);
    await import(hooks);
    await new (await import(source)).Decoder(build).decode(path, folder);`,
  );
  const options = { env: { ELECTRON_RUN_AS_NODE: '1' }, stdio: 'ignore' } as const;
  const tandem = spawn(process.execPath, [script, hooks!, source!, build, path, folder], options);
  onTestFinished(() => void tandem.kill('SIGKILL'));
  const { pid } = await taken();
  tandem.kill('SIGKILL');
  await expect.poll(() => isRunning(pid)).toBe(false);
});
