// A stand-in for a machine. It checks Tandem's decisions for a system, not how that system really behaves.
import type { System, Os } from '@system/system';

interface Disk {
  programs?: string[];
  files?: string[];
  directories?: string[];
}

const HOMES = { linux: '/home/ada', macos: '/Users/ada', windows: 'C:\\Users\\ada' };

export function fakeSystem(os: Os, options: Partial<System> & Disk = {}): System {
  const { programs = [], files = [], directories = [], ...overrides } = options;
  const fold = (path: string) => (os === 'windows' ? path.toLowerCase() : path);
  const among = (paths: string[]) => (path: string) => paths.map(fold).includes(fold(path));
  const unexpected = (): never => {
    throw new Error('This stand-in has no processes.');
  };
  return {
    os,
    env: {},
    home: HOMES[os],
    accountShell: undefined,
    language: 'en-US',
    pid: 100,
    isDirectory: among([HOMES[os], ...directories]),
    canEnter: among([HOMES[os], ...directories]),
    isFile: among([...programs, ...files]),
    isExecutable: among(programs),
    firstLine: () => undefined,
    run: unexpected,
    runNow: unexpected,
    signal: unexpected,
    ...overrides,
  };
}
