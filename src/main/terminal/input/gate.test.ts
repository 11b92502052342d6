import { expect, test } from 'vitest';
import { LEASE_MS, TYPING_MS } from '@shared/limits';
import { Gate, inputKind } from './gate';

function openGate() {
  const clock = { now: 0 };
  return { clock, gate: new Gate(() => clock.now) };
}

test.each([
  ['a', 'typing'],
  ['\x1b[A', 'typing'],
  ['\x1b[Ils', 'typing'],
  ['\x1b[<0;1;1Mls', 'typing'],
  ['\x1b[200~\x03\x1b[201~', 'typing'],
  ['\x03', 'interrupt'],
  ['\x1b[99;5u', 'interrupt'],
  ['\x1b[99;69:1u', 'interrupt'],
  ['\x1b[O\x1b[I', 'focus'],
  ['\x1b[<0;10;5M\x1b[<0;10;5m', 'mouse'],
  ['\x1b[M !!', 'mouse'],
])('%j is %s', (text, kind) => {
  expect(inputKind(text)).toBe(kind);
});

test("a lease holds the person off until 4 s after the agent's last write", () => {
  const { clock, gate } = openGate();
  gate.admitAgent();
  clock.now = 1000;
  gate.admitAgent();
  clock.now += LEASE_MS - 1;
  expect(gate.admitPerson('typing')).toBe('agent_lease');
  clock.now++;
  expect(gate.admitPerson('typing')).toBeUndefined();
});

test('a key that was held off does not count as typing', () => {
  const { gate } = openGate();
  gate.admitAgent();
  gate.admitPerson('typing');
  expect(gate.admitAgent()).toBeUndefined();
});

test('Ctrl+C gets through and ends the lease, and the agent cannot take it straight back', () => {
  const { gate } = openGate();
  gate.admitAgent();
  expect(gate.admitPerson('interrupt')).toBeUndefined();
  expect(gate.admitAgent()).toBe('human_typing');
  expect(gate.leased).toBe(false);
});

test('an agent is refused until the person has paused', () => {
  const { clock, gate } = openGate();
  gate.admitPerson('typing');
  clock.now = TYPING_MS - 1;
  expect(gate.admitAgent()).toBe('human_typing');
  clock.now++;
  expect(gate.admitAgent()).toBeUndefined();
});

test('mouse and focus reports neither hold off an agent nor end its lease', () => {
  const { gate } = openGate();
  expect([gate.admitPerson('mouse'), gate.admitPerson('focus'), gate.admitAgent()]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect([gate.admitPerson('mouse'), gate.admitPerson('focus')]).toEqual(['agent_lease', undefined]);
  expect(gate.leased).toBe(true);
});

test('taking over ends the lease and lasts until handing back, which admits the agent at once', () => {
  const { clock, gate } = openGate();
  gate.admitAgent();
  gate.setTakenOver(true);
  expect(gate.admitPerson('typing')).toBeUndefined();
  clock.now = 1e9;
  expect(gate.admitAgent()).toBe('human_in_control');
  gate.admitPerson('typing');
  gate.setTakenOver(false);
  expect(gate.admitAgent()).toBeUndefined();
});

test('releasing says whether a lease was held', () => {
  const { clock, gate } = openGate();
  gate.admitAgent();
  expect([gate.release(), gate.release()]).toEqual([true, false]);
  gate.admitAgent();
  clock.now = LEASE_MS;
  expect(gate.release()).toBe(false);
});
