// What to run for a shell, and in what environment.
import { messageOf } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import type { Settings } from '@shared/settings/schema';
import type { Guard } from '@shared/state';
import { withGuards } from '../guards/guards';
import type { Notices } from '../notices';
import { prependPath, shellEnvironment } from '../platform/environment';
import type { Host } from '../platform/host';
import { loginEnvironment } from '../platform/login-environment';
import { findProgram, loginArguments, loginShell } from '../platform/programs';
import { installScripts, type Launch, withIntegration } from './integration/inject';

/** `own` follows the user's settings. `shared` ignores them, so that agents meet a shell that they know. */
export type Program = 'own' | 'shared' | readonly string[];

export interface LauncherOptions {
  host: Host;
  notices: Notices;
  settings(): Settings;
  /** The folder that has the `tandem` command. */
  binFolder: string;
  /** Where the shells' integration scripts go. */
  scriptsFolder: string;
  /** Where the guards keep their files. */
  guardsFolder: string;
  url(): string;
  tokenOf(pane: PaneId): string;
}

export class Launcher {
  readonly #options: LauncherOptions;
  readonly #scriptsInstalled: boolean = false;
  #loading: Promise<Record<string, string>> | undefined;
  #loginEnvironment: Record<string, string> | undefined;

  constructor(options: LauncherOptions) {
    this.#options = options;
    try {
      installScripts(options.scriptsFolder);
      this.#scriptsInstalled = true;
    } catch (error) {
      const text = `Could not write to ${options.scriptsFolder} (${messageOf(error)}), so shells start without integration.`;
      options.notices.post('integration', 'warning', text);
    }
  }

  /** The environment for a command, which has no shell to read the profile for it. Await it before preparing one. */
  async commandEnvironment(): Promise<Record<string, string>> {
    const { host } = this.#options;
    this.#loading ??= loginEnvironment(host, shellEnvironment(host));
    this.#loginEnvironment = await this.#loading;
    return this.#loginEnvironment;
  }

  /** The same, but read afresh if it lacks this program, which the person may have just installed. */
  async environmentWith(program: string): Promise<Record<string, string>> {
    const { host } = this.#options;
    const known = this.#loading;
    const env = await this.commandEnvironment();
    if (!known || findProgram(host, program, env, host.home)) return env;
    if (this.#loading === known) this.#loading = undefined;
    return this.commandEnvironment();
  }

  /** All that a pane's child needs when it is not a shell and an agent drives it. */
  async guardedEnvironment(pane: PaneId): Promise<Record<string, string>> {
    return withGuards(this.#options, this.#forPane(pane, await this.commandEnvironment())).env;
  }

  prepare(pane: PaneId, program: Program, guarded: boolean): Launch & { guards: Guard[] } {
    const login = typeof program === 'string' ? undefined : this.#loginEnvironment;
    const plain = this.#forPane(pane, login ?? shellEnvironment(this.#options.host));
    const { env, guards } = guarded ? withGuards(this.#options, plain) : { env: plain, guards: [] };
    return { ...this.#launch(program, env, guards.length > 0), guards };
  }

  /** For a private shell: no pane's variables, no guards and no hooks. It is the person's own unless `argv` is given. */
  preparePrivate(argv?: readonly string[]): Launch {
    const { host, binFolder } = this.#options;
    const env = prependPath(host, (argv && this.#loginEnvironment) ?? shellEnvironment(host), binFolder);
    return this.#plainLaunch(argv ?? 'own', env);
  }

  #forPane(pane: PaneId, base: Record<string, string>): Record<string, string> {
    return {
      ...prependPath(this.#options.host, base, this.#options.binFolder),
      TANDEM_URL: this.#options.url(),
      TANDEM_TOKEN: this.#options.tokenOf(pane),
      TANDEM_PANE: pane,
    };
  }

  #plainLaunch(program: Program, env: Record<string, string>): Launch {
    const { host } = this.#options;
    if (typeof program !== 'string') return { file: program[0] ?? '', args: program.slice(1), env };
    const { file, args } = (program === 'own' && this.#chosenShell(env)) || {
      file: loginShell(host),
      args: [],
    };
    return { file, args: args.length > 0 ? args : loginArguments(host, file), env };
  }

  #launch(program: Program, env: Record<string, string>, guarded: boolean): Launch {
    const { host, binFolder } = this.#options;
    const launch = this.#plainLaunch(program, env);
    if (typeof program !== 'string') return launch;
    // It is the hooks that put the guards back after the user's profile.
    const wanted =
      this.#scriptsInstalled &&
      (program === 'shared' || guarded || this.#options.settings()['shell.integration']);
    return wanted
      ? withIntegration(host, launch, { scripts: this.#options.scriptsFolder, bin: binFolder })
      : launch;
  }

  /** Nothing if the settings name a program that is not there: a typo must not leave the user without a terminal. */
  #chosenShell(env: Record<string, string>): { file: string; args: string[] } | undefined {
    const { host, notices } = this.#options;
    const { 'shell.program': name, 'shell.args': args } = this.#options.settings();
    const file = name
      ? findProgram(
          host,
          name.replace(/^~(?=\/)/, () => host.home),
          env,
          host.home,
        )
      : loginShell(host);
    if (file) notices.withdraw('shell.program');
    else
      notices.post(
        'shell.program',
        'warning',
        `shell.program: "${name}" was not found, so panes start your login shell.`,
        () => this.#chosenShell(env) !== undefined,
      );
    return file ? { file, args } : undefined;
  }
}
