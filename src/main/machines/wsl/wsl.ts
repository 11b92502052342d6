// A WSL distro, on Windows.
import type { Remote } from '@shared/connection';
import type { ConnectionKind, LocalTools } from '../kind';

/** Container engines keep these for themselves. */
const INTERNAL = /^(docker|rancher)-desktop(-data)?$/;

/** Nothing if WSL fails. Windows has `wsl.exe` even where WSL is not installed. */
async function distros(tools: LocalTools): Promise<string[] | undefined> {
  const { code, output } = await tools.run(['wsl.exe', '--list', '--quiet']);
  // It prints UTF-16 unless WSL_UTF8 is set, and a distro's name is ASCII.
  return code === 0 ? (output.replaceAll('\0', '').match(/[\w.-]+/g) ?? []) : undefined;
}

export const wsl: ConnectionKind<Extract<Remote, { kind: 'wsl' }>> = {
  hasLogin: true,
  unavailable: ({ os }) => (os === 'windows' ? undefined : 'WSL exists only on Windows.'),
  argv: ({ distro }, { script }) => [
    'wsl.exe',
    '--distribution',
    distro,
    '--cd',
    '~',
    '--exec',
    'sh',
    '-c',
    script,
  ],

  async whyUnreachable({ distro }, tools) {
    const installed = await distros(tools);
    if (!installed) return 'WSL did not list its distros; `wsl --list` says why.';
    if (installed.some((name) => name.toLowerCase() === distro.toLowerCase())) return undefined;
    const others = installed.length > 0 ? `it has ${installed.join(', ')}` : 'it has none';
    return `WSL has no distro named ${distro}; ${others}.`;
  },

  async find(tools) {
    const installed = tools.system.os === 'windows' ? await distros(tools) : undefined;
    return (installed ?? [])
      .filter((name) => !INTERNAL.test(name))
      .map((name) => ({ connection: `wsl://${name}` }));
  },
};
