// What to run for a shell, and in what environment.
import type { PaneId } from '@shared/ids';
import type { Settings } from '@shared/settings/schema';
import { prependPath, shellEnvironment } from '../platform/environment';
import type { Host } from '../platform/host';
import { loginArguments, loginShell } from '../platform/programs';

/** `own` follows the user's settings. `shared` ignores them, so that agents meet a shell that they know. */
export type Program = 'own' | 'shared' | readonly string[];

export interface Launch {
  file: string;
  args: readonly string[];
  env: Record<string, string>;
}

export interface LauncherOptions {
  host: Host;
  settings(): Settings;
  /** The folder that has the `tandem` command. */
  binFolder: string;
  url(): string;
  tokenOf(pane: PaneId): string;
}

export class Launcher {
  readonly #options: LauncherOptions;

  constructor(options: LauncherOptions) {
    this.#options = options;
  }

  prepare(pane: PaneId, program: Program): Launch {
    const { host, binFolder } = this.#options;
    const env = {
      ...prependPath(host, shellEnvironment(host), binFolder),
      TANDEM_URL: this.#options.url(),
      TANDEM_TOKEN: this.#options.tokenOf(pane),
      TANDEM_PANE: pane,
    };
    if (typeof program !== 'string') return { file: program[0] ?? '', args: program.slice(1), env };
    const chosen = program === 'own' ? this.#options.settings() : undefined;
    const file = chosen?.['shell.program'] || loginShell(host);
    const args = chosen?.['shell.args'] ?? [];
    return { file, args: args.length > 0 ? args : loginArguments(host, file), env };
  }
}
