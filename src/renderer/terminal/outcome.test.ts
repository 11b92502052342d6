import { expect, test } from 'vitest';
import { summaryOf } from './outcome';

test('an unknown exit code is neither a success nor a failure', () => {
  expect(summaryOf({ running: false, exit_code: null, duration_ms: null, by: 'agent' })).toBe(
    'Exit code unknown, run by the agent',
  );
});
