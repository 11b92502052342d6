import { expect, test } from 'vitest';
import { restoreLocale } from '@system/window-locale';
import { desktopEnvironment } from './launch';

test('the window gets a UTF-8 locale on Linux when there is none', () => {
  expect(desktopEnvironment({ ELECTRON_RUN_AS_NODE: '1', LANG: '' }, 'linux')).toEqual({ LANG: 'C.UTF-8' });
  expect(desktopEnvironment({ LANG: 'C.UTF-8' }, 'linux')).toEqual({ LANG: 'C.UTF-8' });
  expect(desktopEnvironment({}, 'darwin')).toEqual({});
});

test.runIf(process.platform === 'linux').each([{ LC_ALL: 'C' }, { LANG: 'POSIX' }, { LANG: 'xx_XX.UTF-8' }])(
  'with the ASCII locale of %j the window gets UTF-8, and shells get the person’s own',
  (own) => {
    const env = desktopEnvironment(own, 'linux');
    expect(env.LC_ALL).toBe('C.UTF-8');
    restoreLocale(env);
    expect(env).toEqual(own);
  },
);
