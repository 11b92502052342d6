import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { faultOf } from '@shared/settings/check';
import { agentsOf, rowsOf } from './agent-rows';

test('any command survives being shown as a line', async () => {
  const word = fc.string({ unit: fc.constantFrom('a', ' ', '"', "'", '\\', '$') });
  await fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), (argv) => {
      expect(agentsOf(rowsOf({ mine: argv }))).toEqual({ mine: argv });
    }),
    { seed: 1 },
  );
});

test('rows that make no setting say why', () => {
  const row = { name: 'a', command: 'b' };
  expect(agentsOf([row, { name: ' ', command: '' }])).toEqual({ a: ['b'] });
  expect(agentsOf([{ ...row, name: '' }])).toMatch(/a name/);
  expect(agentsOf([{ ...row, command: ' ' }])).toMatch(/a command/);
  expect(agentsOf([{ ...row, command: 'b "c' }])).toMatch(/quote is not closed/);
  expect(agentsOf([row, row])).toMatch(/Two agents/);
  expect(faultOf('agents.acp', { a: 'b --acp' }, false)).toMatch(
    /must be names .* list of strings.*, not \{"a"/,
  );
});
