import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '@test/support/system/scratch';
import { LastOrigin } from './last-origin';

test('the origin at which a phone last called is known after a restart', () => {
  const path = join(scratchFolder(), 'remote.origin');
  const before = new LastOrigin(path);
  expect(before.value).toBeUndefined();
  before.note('https://192.168.1.5:7000');
  expect(new LastOrigin(path).value).toBe('https://192.168.1.5:7000');
});
