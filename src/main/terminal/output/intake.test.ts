import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { firstSliceLength } from '@shared/terminal/slices';
import { stopClock } from '@test/support/clock';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { Intake } from './intake';

const size = { rows: 40, cols: 120 };
const RESETS = Buffer.from('\x1bc'.repeat(500));

/** An intake for which each slice takes 3 ms. */
function openIntake() {
  const clock = stopClock();
  const transport = { setPaused: vi.fn(), durability: { late: false, position: 0 } };
  const taken: { bytes: Buffer; late: boolean }[] = [];
  const intake: Intake = new Intake({
    transport: () => transport as any,
    size: () => size,
    take(bytes) {
      taken.push({ bytes, late: intake.late });
      clock.advance(3);
    },
  });
  onTestFinished(() => intake.clear());
  const all = () => Buffer.concat(taken.map(({ bytes }) => bytes));
  const emptied = () => new Promise<void>((resolve) => intake.whenEmpty(resolve));
  return { intake, transport, taken, all, emptied };
}

test.each([
  ['resets', '\x1bc'],
  ['alignment patterns', '\x1b#8'],
  ['clears', '\x1b[2J'],
  ['clears in eight bits', '\x9b2J'],
  ['repeats', 'x\x1b[9999b'],
  ['switches of screen', '\x1b[?1049h'],
])('a slice has few %s, and only one on the largest screen', (_, sequence) => {
  const bytes = Buffer.from(sequence.repeat(2000));
  const each = Buffer.byteLength(sequence);
  expect(Math.floor(firstSliceLength(bytes, size) / each)).toBe(6);
  expect(Math.floor(firstSliceLength(bytes, { rows: 1000, cols: 1000 }) / each)).toBe(1);
});

test('a read of coloured text is one slice', () => {
  const bytes = Buffer.from('\x1b[38;5;200mword\x1b[m\x1b[K\r\n'.repeat(150));
  expect(firstSliceLength(bytes, size)).toBe(bytes.length);
});

test('slow output waits for later turns, with its transport paused, and all of it comes before the exit', async () => {
  const { intake, transport, taken, all, emptied } = openIntake();
  intake.push(RESETS);
  intake.push(Buffer.from('last'));
  expect(taken).toHaveLength(2);
  expect(transport.setPaused).toHaveBeenLastCalledWith(true);
  await nextTurn();
  expect(taken).toHaveLength(4);
  await emptied();
  expect(all().toString()).toBe(`${RESETS.toString()}last`);
  expect(transport.setPaused).toHaveBeenLastCalledWith(false);
});

test("catching up does not end a pause that the shell's readers asked for", async () => {
  const { intake, transport, emptied } = openIntake();
  intake.push(RESETS);
  intake.setPaused(true);
  await emptied();
  expect(transport.setPaused).not.toHaveBeenCalledWith(false);
  intake.setPaused(false);
  expect(transport.setPaused).toHaveBeenLastCalledWith(false);
});

test("a durable shell's waiting output keeps its position and its lateness, whatever follows it", () => {
  const { intake, transport, taken, all } = openIntake();
  Object.assign(transport.durability, { late: true, position: RESETS.length });
  intake.push(RESETS);
  // A sign of 50 bytes, which is not output, and then a live chunk.
  Object.assign(transport.durability, { late: false, position: RESETS.length + 50 + 4 });
  intake.push(Buffer.from('live'));
  expect(transport.durability.position - intake.lag).toBe(all().length);
  intake.flush();
  expect(intake.lag).toBe(0);
  expect(taken.filter(({ late }) => !late).map(({ bytes }) => bytes.toString())).toEqual(['live']);
});

test('a shell that prints resets gives way to other work before it has parsed one read of them', async () => {
  const tandem = await startTandem();
  const script = String.raw`read; printf '\033c%.0s' $(seq 1000); printf end`;
  const pane = await tandem.openPane({ command: ['bash', '-c', script], ...size });
  const shell = tandem.shell(pane);
  // Whatever the machine's speed, each piece that the shell parses uses up its turn.
  const clock = stopClock();
  const parsedByNextTurn: number[] = [];
  let parsed = 0;
  shell.printed.on(() => {
    clock.advance(10);
    setImmediate(() => {
      parsedByNextTurn.push(shell.output.log.end - parsed);
      parsed = shell.output.log.end;
    });
  });
  await tandem.type(pane, '\r');
  await until(
    () => shell.running,
    (running) => !running,
  );
  expect(shell.output.screen.text().lines[0]).toBe('end');
  expect(Math.max(...parsedByNextTurn)).toBeLessThan(200);
});
