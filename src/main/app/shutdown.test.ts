import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Shutdown } from './shutdown';

function recorded() {
  const log: string[] = [];
  const step = (name: string) => async () => {
    log.push(`${name} begins`);
    await setImmediate();
    log.push(`${name} ends`);
  };
  return { shutdown: new Shutdown(), log, step };
}

test('the newest stops first, and neighbours that may overlap do', async () => {
  const { shutdown, log, step } = recorded();
  shutdown.add(step('database'));
  shutdown.addOverlapping(step('voice'));
  shutdown.addOverlapping(step('panes'));
  shutdown.add(step('extensions'));
  await Promise.all([shutdown.run(), shutdown.run()]);
  expect(log.join(', ')).toBe(
    'extensions begins, extensions ends, panes begins, voice begins, panes ends, voice ends, database begins, database ends',
  );
});

test('a stop that fails is reported after the rest have run in order', async () => {
  const { shutdown, log, step } = recorded();
  shutdown.add(step('database'));
  shutdown.addOverlapping(step('voice'));
  shutdown.addOverlapping(() => Promise.reject(new Error('Stuck.')));
  await expect(shutdown.run()).rejects.toThrow('Stuck.');
  expect(log).toEqual(['voice begins', 'voice ends', 'database begins', 'database ends']);
});
