import { expect, test } from 'vitest';
import { LEASE_MS, MIB, TYPING_MS } from '@shared/limits';
import { stopClock } from '@test/support/clock';
import { PROMPT, startTandem } from '@test/support/tandem';

async function sharedShell() {
  const tandem = await startTandem();
  return { tandem, ...(await tandem.openShared()), clock: stopClock() };
}

test("a person's keys are dropped during a lease, not queued, and work again after it", async () => {
  const { tandem, shell, ptyshell, clock } = await sharedShell();
  expect(await ptyshell('input', { text: 'x=42', keys: ['enter'] })).toEqual({ written: true });
  expect(await tandem.type(shell, 'dropped')).toEqual({ written: false, reason: 'agent_lease' });
  clock.advance(LEASE_MS);
  expect(await tandem.type(shell, 'echo is $x\r')).toEqual({ written: true });
  expect(await tandem.shows(shell, 'is 42')).not.toContain('dropped');
  expect(await ptyshell('input', { text: 'x' })).toMatchObject({ written: false, reason: 'human_typing' });
  clock.advance(TYPING_MS);
  expect(await ptyshell('input', { text: 'x' })).toEqual({ written: true });
});

test("Ctrl+C interrupts the agent's command and ends the lease", async () => {
  const { tandem, shell, ptyshell } = await sharedShell();
  await ptyshell('input', { text: `sh -c 'echo $((6*7)); exec cat'\r` });
  await tandem.shows(shell, '42');
  expect(await tandem.type(shell, '\x03')).toEqual({ written: true });
  await tandem.shows(shell, PROMPT);
  expect(await ptyshell('stop')).toEqual({ released: false });
});

test('a resize takes the lease, and stop releases it while the shell lives on', async () => {
  const { tandem, shell, ptyshell } = await sharedShell();
  expect(await ptyshell('resize', { rows: 30, cols: 90 })).toEqual({ resized: true });
  expect([await ptyshell('stop'), await ptyshell('stop')]).toEqual([{ released: true }, { released: false }]);
  await tandem.type(shell, 'stty size\r');
  expect(await tandem.shows(shell, /\d+ \d+/)).toContain('30 90');
});

test('taking over lasts until handing back, through a new shell and a restart', async () => {
  const { tandem, shell, agent, ptyshell } = await sharedShell();
  const refused = { reason: 'human_in_control' };
  await ptyshell('input', { text: '' });
  await tandem.owner.post(`shells/${shell}/take-over`);
  expect(await ptyshell('input', { text: 'x' })).toMatchObject(refused);
  expect(await ptyshell('resize', { rows: 9, cols: 9 })).toMatchObject(refused);
  expect(await tandem.type(shell, 'x')).toEqual({ written: true });
  await tandem.restart();
  const { shell_id } = await agent.post('ptyshell/create');
  expect(await ptyshell('input', { shell_id, text: 'x' })).toMatchObject(refused);
  await tandem.owner.post(`shells/${shell_id}/hand-back`);
  expect(await ptyshell('input', { shell_id, text: 'x' })).toEqual({ written: true });
});

test.each(['person', 'agent'])(
  "the %s's Ctrl+C does not wait behind input that the program is not reading",
  async (who) => {
    const { tandem, shell, ptyshell } = await sharedShell();
    const write = (text: string) =>
      who === 'agent' ? ptyshell('input', { text }) : tandem.type(shell, text);
    await write(`sh -c 'stty raw -echo; echo $((6*7)); exec sleep 1000'\r`);
    await tandem.shows(shell, '42');
    for (let bytes = 2 * MIB; bytes >= 1;) {
      const { reason } = await write('x'.repeat(bytes));
      if (reason) {
        expect(reason).toBe('input_full');
        bytes /= 2;
      }
    }
    expect(await write('\x03')).toEqual({ written: true });
  },
);
