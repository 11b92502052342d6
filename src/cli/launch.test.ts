import { expect, test } from 'vitest';
import { desktopEnvironment } from './launch';

test('the window gets a UTF-8 locale on Linux when there is none, and an explicit one is respected', () => {
  expect(desktopEnvironment({ ELECTRON_RUN_AS_NODE: '1', LANG: '' }, 'linux')).toEqual({ LANG: 'C.UTF-8' });
  expect(desktopEnvironment({ LC_ALL: 'C' }, 'linux')).toEqual({ LC_ALL: 'C' });
  expect(desktopEnvironment({}, 'darwin')).toEqual({});
});
