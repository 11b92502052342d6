// What to run for a shell, and in what environment.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import type { Guard } from '@shared/state';
import { prependPath, shellEnvironment } from '@system/environment';
import { expandHome } from '@system/paths';
import { findProgram, loginArguments, loginShell } from '@system/programs';
import { type GuardOptions, withGuards } from '../guards/guards';
import {
  dialectOf,
  installScripts,
  type Launch,
  newCommandFile,
  newNonce,
  takesHooks,
  withIntegration,
} from '../hooks/inject';
import { type Attempt, startScript } from '../hooks/start-script';
import { loginEnvironment } from './login-environment';

/** `own` is the shell that the settings give the person's panes, and `shared` the one that they give agents. */
export type Program = 'own' | 'shared' | readonly string[];

export interface ShellSetupOptions extends GuardOptions {
  /** Where the shells' integration scripts go. */
  scriptsFolder: string;
  /** The local listener's address. */
  url: string;
  tokenOf(pane: PaneId): string;
}

/** For a shell that an agent will use, which must reach a marked prompt. */
export interface Trial {
  attempt: Attempt;
  durable: boolean;
}

export class ShellSetup {
  #loading: Promise<Record<string, string>> | undefined;
  #loginEnvironment: Record<string, string> | undefined;

  constructor(private readonly options: ShellSetupOptions) {
    // An earlier run's command files may hold secrets.
    this.#changeScripts(() =>
      rmSync(join(options.scriptsFolder, 'commands'), { recursive: true, force: true }),
    );
    this.#installScripts();
  }

  /** The shell that the settings name for agents, or nothing. */
  get namedForAgents(): string {
    return expandHome(this.options.system, this.options.settings()['shell.shared']);
  }

  /** The shell whose syntax agents write in, as the start script would choose it. `env` is the login environment. */
  agentShell(env: Record<string, string>): string {
    const { system } = this.options;
    const find = (name: string): string | undefined => findProgram(system, name, env);
    const wanted = find(this.namedForAgents) ?? loginShell(system);
    return dialectOf(wanted) ? wanted : (find('bash') ?? find('zsh') ?? wanted);
  }

  /** The environment for a command, which has no shell to read the profile for it. Await it before preparing one. */
  async commandEnvironment(): Promise<Record<string, string>> {
    this.#loading ??= this.#readLoginEnvironment();
    this.#loginEnvironment = await this.#loading;
    return this.#loginEnvironment;
  }

  /** The same, but read afresh if it lacks this program, which the person may have just installed. */
  async environmentWith(program: string): Promise<Record<string, string>> {
    const { system } = this.options;
    const known = this.#loading;
    const env = await this.commandEnvironment();
    if (!known || findProgram(system, program, env)) return env;
    if (this.#loading === known) this.#loading = undefined;
    return this.commandEnvironment();
  }

  /** All that a pane's child needs when it is not a shell and an agent drives it. */
  async guardedEnvironment(pane: PaneId): Promise<Record<string, string>> {
    return withGuards(this.options, this.#forPane(pane, await this.commandEnvironment())).env;
  }

  /** For pushing an agent's work in the person's name: with their GitHub login, and under the publish guard. */
  async publishingEnvironment(): Promise<Record<string, string>> {
    return withGuards(this.options, await this.commandEnvironment(), ['publish']).env;
  }

  prepare(pane: PaneId, program: Program, guarded: boolean, trial?: Trial): Launch & { guards: Guard[] } {
    const login = typeof program === 'string' ? undefined : this.#loginEnvironment;
    const plain = this.#forPane(pane, login ?? shellEnvironment(this.options.system));
    const { env, guards } = guarded ? withGuards(this.options, plain) : { env: plain, guards: [] };
    return { ...this.#launch(program, env, trial), guards };
  }

  /** For a private shell: no pane's variables, no guards and no hooks. It is the person's own unless `argv` is given. */
  preparePrivate(argv?: readonly string[]): Launch {
    const { system, binFolder } = this.options;
    const env = prependPath(system, (argv && this.#loginEnvironment) ?? shellEnvironment(system), binFolder);
    return this.#plainLaunch(argv ?? 'own', env);
  }

  #forPane(pane: PaneId, base: Record<string, string>): Record<string, string> {
    return {
      ...prependPath(this.options.system, base, this.options.binFolder),
      TANDEM_URL: this.options.url,
      TANDEM_TOKEN: this.options.tokenOf(pane),
      TANDEM_PANE: pane,
    };
  }

  #plainLaunch(program: Program, env: Record<string, string>): Launch {
    const { system } = this.options;
    if (typeof program !== 'string') return { file: program[0] ?? '', args: program.slice(1), env };
    const { file, args } = (program === 'own' && this.#chosenShell(env)) || {
      file: loginShell(system),
      args: [],
    };
    return { file, args: args.length > 0 ? args : loginArguments(system, file), env };
  }

  #launch(program: Program, env: Record<string, string>, trial: Trial | undefined): Launch {
    const { attempt, durable } = trial ?? {};
    const { system, binFolder, scriptsFolder } = this.options;
    const own = this.#plainLaunch(program, env);
    if (typeof program !== 'string' || !(attempt || this.options.settings()['shell.integration'])) return own;
    const installed = this.#installScripts();
    const hooked = (launch: Launch): Launch =>
      installed
        ? withIntegration(system, launch, { scripts: scriptsFolder, bin: binFolder }, !!attempt)
        : launch;
    // A login shell that is not there must fail with an error that names it.
    if (!attempt || !findProgram(system, own.file, env)) return hooked(own);

    const named = this.namedForAgents;
    const file = named ? findProgram(system, named, env) : own.file;
    const wanted = named && file ? { file, args: loginArguments(system, file), env } : own;
    // The start script knows no PowerShell, and Windows has no sh to run it.
    if (system.os === 'windows' || (attempt === 'usual' && dialectOf(wanted.file) === 'powershell'))
      return hooked(wanted);
    // A durable shell's tmux gets this environment too, and so must not be kept from its socket.
    const direct = attempt === 'usual' && !named && installed && !durable && takesHooks(own);
    return direct
      ? hooked(own)
      : this.#scripted(takesHooks(own) ? own.file : loginShell(system), attempt, env);
  }

  #scripted(shell: string, attempt: Attempt, env: Record<string, string>): Launch {
    const nonce = newNonce();
    const commandFile = newCommandFile(this.options.scriptsFolder);
    return {
      file: '/bin/sh',
      args: ['-c', `_shell=$0\n${startScript({ attempt, named: this.namedForAgents })}`, shell],
      env: {
        ...env,
        TANDEM_BIN: this.options.binFolder,
        TANDEM_NONCE: nonce,
        TANDEM_COMMAND_FILE: commandFile,
      },
      integration: { dialect: 'sh', nonce, commandFile, scripted: true, args: [] },
    };
  }

  /** It is done for every shell, since the folder may have been deleted. */
  #installScripts(): boolean {
    return this.#changeScripts(() => installScripts(this.options.scriptsFolder));
  }

  #changeScripts(change: () => void): boolean {
    const { notices, scriptsFolder } = this.options;
    try {
      change();
      return true;
    } catch (error) {
      const text = `Could not write to ${scriptsFolder} (${messageOf(error)}), so your own panes start without integration.`;
      notices.post('integration', 'warning', text, change);
      return false;
    }
  }

  async #readLoginEnvironment(): Promise<Record<string, string>> {
    const { system, notices } = this.options;
    const { env, problem } = await loginEnvironment(system, shellEnvironment(system));
    if (problem) notices.post('login-environment', 'warning', problem);
    else notices.withdraw('login-environment');
    return env;
  }

  /** Nothing if the settings name a program that is not there: a typo must not leave the user without a terminal. */
  #chosenShell(env: Record<string, string>): { file: string; args: string[] } | undefined {
    const { system, notices } = this.options;
    const { 'shell.program': name, 'shell.args': args } = this.options.settings();
    const file = name ? findProgram(system, expandHome(system, name), env) : loginShell(system);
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
