// A person types while an agent runs commands, each at seeded random moments, against a real shell.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LEASE_MS, TYPING_MS } from '@shared/limits';
import { openShared } from '@test/support/sharing/shared';
import { until } from '@test/support/wait';
import { paneView, View } from '../../api/channel/view';

const ROUNDS = 500;

/** What comes before each piece of the person's line: nothing, a real moment, or a pause that lets an agent in. */
const Gap = fc.constantFrom('none', 'none', 'turn', 'moment', 'pause', 'pause');
const Round = fc.record({
  gaps: fc.array(Gap, { minLength: 4, maxLength: 4 }),
  personDelay: fc.nat(12),
  agentDelay: fc.nat(8),
  viaInput: fc.boolean(),
});

test(`in ${ROUNDS} races between a typing person and an agent, no command line mixes the two`, async () => {
  const { tandem, shell: id, run, call, wait } = await openShared('bash', 'say() { echo "$*" >> ~/said; }');
  await wait('ready');
  // Pauses are skipped over, so that the test does not take 500 times 1.5 s. The clock never stops or goes back.
  let skipped = 0;
  const realNow = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => realNow() + skipped);
  onTestFinished(() => clock.mockRestore());
  const shell = tandem.shell(id);
  const view = new View(shell, paneView(tandem.services.history), {
    feed: () => undefined,
    marks: () => undefined,
  });
  const outcomes = new Map<string, number>();
  const count = (outcome: string) => outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
  const expected: string[] = [];
  const rounds = await fc.sample(fc.noBias(Round), { seed: 4117, numRuns: ROUNDS });

  for (const [round, { gaps, personDelay, agentDelay, viaInput }] of rounds.entries()) {
    const person = async () => {
      await sleep(personDelay);
      for (const [index, piece] of ['say per', 'son ', `${round}`, '\r'].entries()) {
        // The race is in the order of arrival, so these waits vary it; nothing depends on their length.
        if (gaps[index] === 'turn') await nextTurn();
        if (gaps[index] === 'pause') skipped += TYPING_MS;
        if (gaps[index] === 'moment' || gaps[index] === 'pause') await sleep(2);
        if (!view.input(piece, false, 'human')) continue;
        // Told that their keys were dropped, a person stops. Only a first key can be, or their line would be cut.
        expect(index).toBe(0);
        return count('person held off');
      }
      expected.push(`person ${round}`);
      return count('person typed');
    };
    const agent = async () => {
      await sleep(agentDelay);
      const command = `say agent ${round}`;
      const answer = viaInput ? await call('input', { text: `${command}\r` }) : await run(command);
      if (answer.written || answer.state === 'done') expected.push(`agent ${round}`);
      count(answer.reason ?? answer.state ?? 'done');
    };
    await Promise.all([person(), agent()]);
    await until(
      () => readFileSync(join(tandem.home, 'said'), { encoding: 'utf8', flag: 'a+' }).split('\n').length - 1,
      (lines) => lines >= expected.length && shell.commands.phase === 'prompt',
    );
    skipped += LEASE_MS;
  }

  const said = readFileSync(join(tandem.home, 'said'), 'utf8').trimEnd().split('\n');
  expect(said.toSorted()).toEqual(expected.toSorted());
  // Every way that the race can go was taken.
  expect([...outcomes.keys()]).toEqual(
    expect.arrayContaining(['done', 'draft', 'human_typing', 'person held off', 'person typed']),
  );
}, 180_000);
