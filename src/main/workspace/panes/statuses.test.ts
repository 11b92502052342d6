import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stopClock } from '@test/support/clock';
import { PROMPT, startTandem } from '@test/support/tandem';

const osc = (body: string) => `\x1b]${body}\x1b\\`;
const base64 = (text: string) => Buffer.from(text).toString('base64');

/** A pane whose program prints what the test gives it. */
async function speakingPane() {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  await tandem.shows(pane, PROMPT);
  await tandem.type(pane, 'mkfifo pipe; stty -echo; cat <> pipe\r');
  await expect
    .poll(() => tandem.services.tracker.foregroundOf(tandem.services.panes.get(pane))?.name)
    .toBe('cat');
  const clock = stopClock();
  clock.advance(5000);
  let serial = 0;
  const seen = () => {
    const { status, statusMessage } = tandem.services.state().panes[pane]!;
    return [status, statusMessage];
  };
  const say = async (text: string) => {
    writeFileSync(join(tandem.home, 'pipe'), `${text}said ${++serial}\n`);
    await tandem.shows(pane, `said ${serial}`);
    return seen();
  };
  return { tandem, pane, say, seen, clock };
}

test('a pane follows a program that reports its status, and not its bells, until it exits', async () => {
  const { tandem, pane, say, seen } = await speakingPane();
  expect(await say(osc('7501;state=working:app=agent'))).toEqual(['working', null]);
  expect(
    await say(`\x07${osc('9;Hello')}${osc('7501;state=done:id=task/1')}${osc('7501;state=odd')}`),
  ).toEqual(['working', null]);
  expect(await say(osc(`7501;state=blocked:kind=permission:msg=${base64('Run\nit?')}`))).toEqual([
    'needs_input',
    'Run it?',
  ]);
  await tandem.type(pane, 'y');
  expect(seen()).toEqual(['needs_input', 'Run it?']);
  expect(await say(osc('7501;state=error'))).toEqual(['failed', null]);
  expect(await say(osc('7501;state=done'))).toEqual(['done', null]);
  await tandem.owner.post(`panes/${pane}/focus`);
  expect(seen()).toEqual(['idle', null]);

  await say(osc('7501;state=working'));
  await tandem.type(pane, '\x03');
  await expect.poll(seen).toEqual(['idle', null]);
});

test('a pane says when its question is about permission, until the program moves on or ends', async () => {
  const { tandem, pane, say } = await speakingPane();
  const asking = () => tandem.services.statuses.isAskingPermission(tandem.services.panes.get(pane));
  for (const [pairs, expected] of [
    ['blocked:kind=permission', true],
    ['done:id=task/1', true],
    ['blocked:kind=question', false],
    ['blocked:kind=permission', true],
    ['working:kind=permission', false],
    ['blocked:kind=permission', true],
  ] as const) {
    await say(osc(`7501;state=${pairs}`));
    expect(asking(), pairs).toBe(expected);
  }
  await tandem.type(pane, '\x03');
  await expect.poll(asking).toBe(false);
});

test('a result that the person has seen is remembered until the next status or key', async () => {
  const { tandem, pane, say } = await speakingPane();
  const look = async () => {
    await tandem.owner.post(`panes/${pane}/focus`);
    return tandem.services.statuses.of(tandem.services.panes.get(pane)).seen;
  };
  await say(osc('7501;state=done'));
  expect([await look(), await look()]).toEqual(['done', 'done']);
  await say(osc('7501;state=idle'));
  expect(await look()).toBe('done');
  await say(osc('7501;state=working'));
  expect(await look()).toBeUndefined();
  await say(osc('7501;state=error'));
  expect(await look()).toBe('failed');
  await tandem.type(pane, 'x');
  expect(await look()).toBeUndefined();
});

test('a pane follows the titles of a Gemini CLI that was started by hand', async () => {
  const { tandem, pane, say, seen } = await speakingPane();
  const titled = async (title: string) => [
    (await say(osc(`0;${title.padEnd(80)}`)))[0],
    tandem.services.statuses.isAskingPermission(tandem.services.panes.get(pane)),
  ];
  expect(await titled('◇  Ready (api)')).toEqual(['idle', false]);
  expect(await titled('✦  Working… (api)')).toEqual(['working', false]);
  expect(await titled('✋  Action Required (api)')).toEqual(['needs_input', true]);
  await tandem.type(pane, 'j');
  expect(seen()).toEqual(['needs_input', null]);
  expect(await titled('⏲  Working… (api)')).toEqual(['working', false]);
  expect(await titled('◇  Ready (api)')).toEqual(['done', false]);
  expect(await titled('◇  Ready (web)')).toEqual(['done', false]);
  expect(await titled('Action Required.txt - vim')).toEqual(['done', false]);
});

test.each([
  ['OSC 9', osc('9;Tests passed'), 'Tests passed'],
  ['OSC 99', osc('99;i=1:d=0;Build over'), 'Build over'],
  ['OSC 99 in base64', osc(`99;e=1:p=body;${base64('a;b')}`), 'a;b'],
  ['OSC 777', osc('777;notify;Deploy;ok; really'), 'Deploy: ok; really'],
  ['the bell', '\x07', 'It rang the bell'],
])('%s asks for the person, until they type', async (_name, sequence, message) => {
  const { tandem, pane, say, seen } = await speakingPane();
  expect(await say(sequence)).toEqual(['needs_input', message]);
  await tandem.type(pane, 'x');
  expect(seen()).toEqual(['idle', null]);
});

test('a progress bar is work; other uses of those codes, and a bell that answers a key, are nothing', async () => {
  const { tandem, pane, say } = await speakingPane();
  expect(await say([osc('9;4;0'), osc('9;9;C:\\'), osc('99;p=?;'), osc('777;precmd')].join(''))).toEqual([
    'idle',
    null,
  ]);
  await tandem.type(pane, '\t');
  expect(await say('\x07')).toEqual(['idle', null]);
  expect(await say(osc('9;4;1;50'))).toEqual(['working', null]);
  expect(await say(osc('9;4;0'))).toEqual(['done', null]);
});

test('the status query is answered once, before the attributes query that follows it', async () => {
  const tandem = await startTandem();
  const script = String.raw`stty raw -echo; printf '\033]7501;?\033\\\033[c'; head -c 21 | cat -v`;
  await tandem.shows(await tandem.openPane({ command: ['sh', '-c', script] }), '^[]7501;?^[\\^[[?62;4;22c');
});

test('a long command that ends while the person is away marks its pane', async () => {
  const { tandem, pane, seen } = await speakingPane();
  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  onTestFinished(() => later.mockRestore());
  process.kill(tandem.services.tracker.foregroundOf(tandem.services.panes.get(pane))!.pid);
  await expect
    .poll(seen)
    .toEqual(['failed', expect.stringMatching(/^A command failed with exit code 143 after \d+ s$/)]);
});
