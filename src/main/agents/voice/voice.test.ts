import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { currentSystem } from '@system/system';
import { isAlive } from '@test/support/children';
import { startTandem, type TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { findSpeakers } from './commands';
import { run } from './run';
import { Voice } from './voice';
import { wordsIn } from './words';

const wav = Buffer.from('RIFF....WAVE').toString('base64');
const read = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : '');

/** Installs scripts in a folder that only the login profile puts on the PATH. */
function install({ home }: TestTandem, scripts: Record<string, string>) {
  mkdirSync(join(home, 'tools'), { recursive: true });
  writeFileSync(join(home, '.bash_profile'), 'PATH=~/tools:$PATH\n');
  for (const [name, text] of Object.entries(scripts))
    writeFileSync(join(home, 'tools', name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
}

test.each([
  [' Hello there.\n And more.\n', 'Hello there. And more.'],
  ['[00:00:00.000 --> 00:00:02.000]   Run it (twice).', 'Run it (twice).'],
  ['\n [BLANK_AUDIO]\n', ''],
  [' (wind blowing)\n *cough*\n ♪ ...', ''],
])('the words in %j are %j', (printed, words) => expect(wordsIn(printed)).toBe(words));

test('the transcriber gets a private file and its arguments as they are, and the file never stays', async () => {
  const tandem = await startTandem({
    settings: { 'voice.transcriber': ['hear', '{file}', '$(id); *', '~/m'] },
  });
  const transcribe = (body = { wav }) => tandem.owner.send('POST', 'voice/transcribe', body);
  install(tandem, { hear: 'ls -l "$1" | cut -c1-10; cat "$1"; echo " $2 $3"' });
  expect((await transcribe()).body.text).toBe(`-rw------- RIFF....WAVE $(id); * ${tandem.home}/m`);
  for (const [script, error] of [
    ['printf "INFO: a\\nERROR: no model.\\nINFO: b\\n" >&2; exit 1', 'hear failed: ERROR: no model.'],
    ['exit 3', 'hear failed: it ended with code 3.'],
    ['yes', 'hear printed too much.'],
  ] as const) {
    install(tandem, { hear: script });
    expect(await transcribe()).toMatchObject({ status: 409, body: { error } });
  }
  expect((await transcribe({ wav: 'not sound' })).status).toBe(400);

  install(tandem, { hear: 'sleep 600 & echo $! > ~/pid; wait' });
  const stuck = Promise.allSettled([transcribe()]);
  const pid = Number(await until(() => read(join(tandem.home, 'pid')), Boolean));
  await tandem.stop();
  await stuck;
  await until(() => !isAlive(pid), Boolean);
  expect(readdirSync(join(tandem.dataFolder, 'voice'))).toEqual([]);
});

test('a command that never ends is ended', async () => {
  const stuck = run(currentSystem(), { program: '/bin/sleep', args: ['600'], env: {}, timeoutMs: 50 });
  await expect(stuck).rejects.toThrow('sleep did not finish in 0.05 s.');
});

test.each([
  [[], 'No transcriber is set.'],
  [['cat'], 'has no {file}'],
  [['whisper-cli -f {file}'], 'a line of its own'],
])('the transcriber %j is explained', async (argv, problem) => {
  const { owner } = await startTandem({ settings: { 'voice.transcriber': argv } });
  expect((await owner.get('voice')).transcriber_problem).toContain(problem);
});

test('espeak-ng really speaks text that looks like an option', async () => {
  const { owner, home } = await startTandem({
    settings: { 'voice.speaker': ['espeak-ng', '--stdin', '-w', '~/said.wav'] },
  });
  await owner.post('voice/speak', { text: '--version is what I would say.' });
  expect(Number(execFileSync('sox', ['--info', '-D', join(home, 'said.wav')]))).toBeGreaterThan(1);
});

test("hushing spd-say also stops its daemon's speech, before the next is begun", async () => {
  const tandem = await startTandem();
  install(tandem, { 'spd-say': 'echo "$*" >> ~/calls; [ "$3" != -long ] || sleep 600' });
  const calls = () => read(join(tandem.home, 'calls'));
  const long = tandem.owner.post('voice/speak', { text: '-long' });
  await until(calls, Boolean);
  await Promise.all([long, tandem.owner.post('voice/speak', { text: 'next' })]);
  expect(calls()).toBe('--wait -- -long\n-S\n--wait -- next\n');
});

test('a stuck spd-say is given up on once, and the next command speaks from then on', async () => {
  const tandem = await startTandem();
  const tools = join(tandem.home, 'tools');
  install(tandem, { 'spd-say': 'exec /bin/sleep 600', 'espeak-ng': `/bin/cat >> '${tandem.home}/said'` });
  const voice = new Voice({
    system: currentSystem(),
    folder: join(tandem.home, 'recordings'),
    settings: () => tandem.services.settings.values,
    environment: async () => ({ PATH: tools }),
    daemonMs: 20,
  });
  await voice.speak('A');
  install(tandem, { 'spd-say': 'exit 0' });
  await voice.speak('B');
  expect(read(join(tandem.home, 'said'))).toBe('A\nB\n');

  install(tandem, { 'spd-say': 'exit 1', 'espeak-ng': 'echo no sound device >&2; exit 1' });
  await expect(voice.speak('C')).rejects.toThrow('espeak-ng failed: no sound device.');
});

test('each system has its own speech command, and one with none says so', () => {
  const system = { ...currentSystem(), isExecutable: () => true };
  expect(findSpeakers({ ...system, os: 'macos' }, { PATH: '/usr/bin' }, [])[0]?.program).toBe('/usr/bin/say');
  expect(findSpeakers({ ...system, os: 'windows' }, { Path: 'C:\\ps' }, [])[0]?.program).toBe(
    'C:\\ps\\powershell.exe',
  );
  expect(() => findSpeakers({ ...system, isExecutable: () => false }, {}, [])).toThrow('has no voice');
});
