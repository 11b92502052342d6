// A real shared shell of a chosen kind, with a profile that the test writes.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startTandem, type TandemOptions } from '../tandem';

export type Kind = 'bash' | 'zsh' | 'fish' | 'dash' | 'pwsh';
/** Login shells that have no hooks. */
type Other = 'nu' | 'tcsh';

/** Where the older bashes are, by version. */
export const OLD_BASHES = {
  '4.4': process.env.TANDEM_TEST_BASH_44!,
  '5.0': process.env.TANDEM_TEST_BASH_50!,
};

export const PROFILES: Record<Kind | Other, [file: string, prompt: string]> = {
  bash: ['.bash_profile', "PS1='$ '"],
  zsh: ['.zshrc', "PS1='$ '"],
  fish: ['.config/fish/config.fish', "set fish_greeting; function fish_prompt; printf '$ '; end"],
  dash: ['.profile', "PS1='$ '"],
  nu: ['.config/nushell/config.nu', '$env.config.show_banner = false'],
  tcsh: ['.tcshrc', ''],
  pwsh: ['.config/powershell/Microsoft.PowerShell_profile.ps1', "function prompt { '$ ' }"],
};

export async function openShared(
  kind: Kind | Other,
  profile = '',
  options: TandemOptions & { files?: Record<string, string> } = {},
) {
  const tandem = await startTandem({ ...options, env: { SHELL: kind, ...options.env } });
  const write = (name: string, text: string) => {
    mkdirSync(dirname(join(tandem.home, name)), { recursive: true });
    writeFileSync(join(tandem.home, name), text, { mode: 0o755 });
  };
  write(PROFILES[kind][0], `${PROFILES[kind][1]}\n${profile}\n`);
  // Without this folder, fish makes completions from every manual page in the background.
  write('.local/share/fish/generated_completions/.keep', '');
  for (const [name, text] of Object.entries(options.files ?? {})) write(name, text);
  const pane = await tandem.openPane({ view: 'agent' });
  const agent = tandem.agent(pane);
  const created = await agent.post('ptyshell/create');
  const shell = created.shell_id;
  const call = (name: string, body: object = {}) =>
    agent.post(`ptyshell/${name}`, { shell_id: shell, ...body });
  return {
    tandem,
    pane,
    shell,
    created,
    agent,
    call,
    write,
    read: (name: string) => readFileSync(join(tandem.home, name), 'utf8'),
    run: (command: string, fields: object = {}) => call('run', { command, timeout_ms: 30_000, ...fields }),
    wait: (until: string, fields: object = {}) => call('wait', { until, ...fields }),
    /** What the person is shown of the pane. */
    state: () => tandem.services.state().panes[pane]!,
    screen: async (): Promise<string> =>
      (await call('screen', { scrollback: 5000 })).lines.join('\n').trimEnd(),
  };
}

export type Shared = Awaited<ReturnType<typeof openShared>>;
