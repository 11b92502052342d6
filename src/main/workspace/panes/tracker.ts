// Keeps each pane's directory, branch, foreground program and title up to date. It looks shortly after a shell has
// printed, since none changes without some output, and so costs nothing while panes are idle.
import { realpathSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { once } from 'es-toolkit';
import { LOCAL, parseConnection } from '@shared/connection';
import type { PaneId } from '@shared/ids';
import { providerName } from '@shared/providers';
import type { Settings } from '@shared/settings/schema';
import { Signal } from '@shared/signal';
import { NO_SUCH_PATH, unless } from '@system/errors';
import { commandLine } from '@system/paths';
import { currentDirectory, type Foreground, foregroundProcess } from '@system/processes/inspect';
import { isBareShell, loginShell, programName } from '@system/programs';
import type { System } from '@system/system';
import { isOffTheRecord } from '../../terminal/commands/command';
import type { Shell } from '../../terminal/shells/shell';
import { agentIn } from './agent-rules';
import { branchIn, gitFolderOf, HeadWatchers } from './git-branches';
import type { Pane } from './pane';
import type { Panes } from './panes';

/** Reading /proc is nearly free; on macOS each look runs `ps` and `lsof`. Both are within the second a crash may lose. */
const LOOK_DELAY_MS = { linux: 200, macos: 700, windows: 200 };
/** While one program goes on printing, as an agent's spinner does for hours, little else can have changed. */
const STEADY_DELAY_MS = 800;
/** Once a program has had the terminal for this long, it is looked at only this often while it prints. */
const SETTLED_MS = 4000;
/** One more look after the output stops, for a program that starts late and says nothing. */
const LAST_LOOK_MS = 1500;
/** A command's program comes within this many words. */
const WORDS_READ = 20;
/** A pane is not named after this program, which asks about panes by their names, its own among them. */
const OWN_COMMAND = 'tandem';
const OWN_SCRIPT = /\/(main\/cli\.js|bin\/tandem(\.js)?)$/;

/** Many default prompts set `user@host: directory`, which would hide the program and repeat the header. */
function isLocalPromptTitle(title: string): boolean {
  const host = /^[\w.-]+@([\w-]+)[\w.-]*: ?[~/]/.exec(title)?.[1];
  return host !== undefined && host === hostname().split('.')[0];
}

function isSameDirectory(physical: string, logical: string): boolean {
  return (
    physical === logical ||
    unless([...NO_SUCH_PATH, 'EACCES'], () => realpathSync.native(logical)) === physical
  );
}

/** The shell itself, or a fork of it, as in a loop or a subshell. */
function isOwn({ program, integration }: Shell, { name, argv }: Foreground): boolean {
  return name === program && argv.slice(1).join(' ') === integration?.args.join(' ');
}

/** Tandem's own command runs on Electron or Node, whose name and arguments mean nothing to the person. */
function asTyped(program: Foreground): Foreground {
  const [, script = '', ...args] = program.argv;
  return OWN_SCRIPT.test(script) ? { ...program, name: OWN_COMMAND, argv: [OWN_COMMAND, ...args] } : program;
}

/** The words of the command that the shell's hooks say is running. */
const wordsOf = ({ commands }: Shell): string[] => commands.current?.text.split(/\s+/, WORDS_READ) ?? [];

export class Tracker {
  /** An agent that was typed has been seen in a pane, or has gone. */
  readonly recognised = new Signal<Pane>();
  readonly #timers = new Map<PaneId, { timer: NodeJS.Timeout; delayMs: number }>();
  /** With each program go the times when it was first and last seen, and the last title that it is known to have had. */
  readonly #foregrounds = new WeakMap<
    Pane,
    { pid: number; name: string; title: string; since: number; seen: number }
  >();
  /** The pid of the program that had the terminal at the last erasure. Its arguments are not stored again. */
  readonly #erasedPrograms = new WeakMap<Pane, number | undefined>();
  readonly #branches = new WeakMap<Pane, string | null>();
  readonly #loginShell = once(() => loginShell(this.system));
  readonly #gitFolders = new Map<Pane, string>();
  readonly #heads = new HeadWatchers((folder) => {
    for (const [pane, its] of this.#gitFolders) if (its === folder) this.#readBranch(pane);
  });

  constructor(
    private readonly system: System,
    private readonly panes: Panes,
    private readonly changed: Signal,
    private readonly settings: () => Settings,
  ) {
    panes.opened.on((pane) => this.#readBranch(pane));
    panes.shellStarted.on(({ pane, shell }) => {
      const soon = LOOK_DELAY_MS[system.os];
      shell.printed.on(() =>
        this.#lookIn(pane, this.#foregrounds.has(pane) && this.#timers.has(pane.id) ? STEADY_DELAY_MS : soon),
      );
      let { phase } = shell.commands;
      shell.commands.changed.on(() => {
        // The command has just ended, and the prompt has yet to set a title of its own.
        if (phase === 'running' && shell.commands.phase === 'ending') this.#noteTitle(pane);
        phase = shell.commands.phase;
        this.#lookIn(pane, soon);
      });
      shell.commands.finished.on(() => shell.running && this.#recognise(pane, []));
      shell.exited.on(() => this.#foregrounds.delete(pane));
    });
    panes.closed.on((pane) => {
      clearTimeout(this.#timers.get(pane.id)?.timer);
      this.#timers.delete(pane.id);
      this.#setGitFolder(pane, undefined);
    });
  }

  titleOf(pane: Pane): string {
    const { title, view, cwd, typedAgent, waiting } = pane.record;
    if (title) return title;
    if (view === 'agent') return 'Agent';
    const [announced, program] = [pane.shell?.title ?? '', this.foregroundOf(pane)?.name];
    return (
      (!isLocalPromptTitle(announced) && announced) ||
      (typedAgent && providerName(typedAgent.id)) ||
      (program !== OWN_COMMAND && program) ||
      pane.shell?.program ||
      (waiting ? basename(cwd) : this.#shellToCome(pane))
    );
  }

  /** So that a restored pane has the same title before it is needed as after. */
  #shellToCome({ record }: Pane): string {
    const named = this.settings()['shell.program'];
    return parseConnection(record.connection)?.kind ?? programName(named || this.#loginShell());
  }

  branchOf(pane: Pane): string | null {
    return this.#branches.get(pane) ?? null;
  }

  /** The program that has the pane's terminal, unless that is the shell. */
  foregroundOf(pane: Pane): { pid: number; name: string } | undefined {
    return this.#foregrounds.get(pane);
  }

  /** Erases the command that the pane would offer to run again. */
  forgetProgram(pane: Pane): void {
    const { provider, offer } = pane.record;
    // The offer to resume an agent is only its name.
    this.panes.update(pane, { offer: provider ? offer : null, running: null });
    this.#erasedPrograms.set(pane, this.foregroundOf(pane)?.pid);
  }

  /** Looks now, for something that must not act on a directory that is a moment out of date. */
  async refresh(pane: Pane): Promise<void> {
    const { shell } = pane;
    const pid = shell?.pid;
    if (shell?.remote) return this.#noteRemote(pane, shell);
    if (!shell || !pid) return;
    const leader = await foregroundProcess(this.system, pid);
    const own = leader && isOwn(shell, leader);
    const nested = leader && !own && isBareShell(leader);
    // A nested shell's directory is the one that the person sees; any other program's is its own business.
    const cwd = await currentDirectory(this.system, own || nested ? leader.pid : pid);
    if (pane.shell !== shell || !shell.running) return;

    const program = leader && !own && !nested ? asTyped(leader) : undefined;
    this.#setForeground(pane, shell, program);
    const { current } = shell.commands;
    // The hooks know the whole command line, and a directory's name as it was typed; the system knows only the rest.
    const typed = current && !nested ? (isOffTheRecord(current) ? null : current.text) : undefined;
    const running =
      typed === undefined ? program && commandLine(this.system, shell.program, program.argv) : typed;
    const reported = cwd === undefined || isSameDirectory(cwd, shell.commands.cwd);
    // A pane's own command is in its record already, and an agent's argv holds a prompt that must not be sent twice.
    const erased = program !== undefined && program.pid === this.#erasedPrograms.get(pane);
    const again = pane.record.command || erased ? null : (running ?? null);
    const next = { cwd: reported ? shell.commands.cwd : cwd, running: again };
    if (next.cwd !== pane.record.cwd || next.running !== pane.record.running) this.panes.update(pane, next);
    // A program that sets its own title, as npm does, has all its words in the first argument.
    this.#recognise(pane, [
      program?.argv ?? [],
      program?.argv[0]?.split(' ') ?? [],
      nested ? [] : wordsOf(shell),
    ]);
    this.#readBranch(pane);
  }

  /** Each of `commands` is one account of what has the terminal. An agent that is offered stays until that is answered. */
  #recognise(pane: Pane, commands: readonly (readonly string[])[]): void {
    const { provider, command, typedAgent, offer } = pane.record;
    if (provider && command) return;
    const id = commands.map((words) => agentIn(words, this.settings())).find(Boolean);
    if (
      id
        ? id === typedAgent?.id && (offer === null || provider)
        : !typedAgent || (offer !== null && !provider)
    )
      return;
    this.panes.update(pane, { typedAgent: id ? { id } : null, offer: provider ? offer : null });
    this.recognised.emit(pane);
  }

  /** On another machine, only the shell's hooks can tell its directory and command. */
  #noteRemote(pane: Pane, shell: Shell): void {
    const { commands, running: alive } = shell;
    if (!alive || commands.phase === 'starting') return;
    const { current, cwd } = commands;
    const running = current && !isOffTheRecord(current) && !pane.record.command ? current.text : null;
    if (cwd !== pane.cwd || running !== pane.record.running)
      this.panes.update(pane, { remoteCwd: cwd, running });
    this.#recognise(pane, [wordsOf(shell)]);
  }

  #setForeground(pane: Pane, shell: Shell, program: Foreground | undefined): void {
    const before = this.#foregrounds.get(pane);
    // Few programs take their title with them when they exit.
    if (!program && shell.title === before?.title) shell.title = '';
    const seen = performance.now();
    const since = before && before.pid === program?.pid && before.name === program.name ? before.since : seen;
    if (program)
      this.#foregrounds.set(pane, { pid: program.pid, name: program.name, title: shell.title, since, seen });
    else this.#foregrounds.delete(pane);
    if (before?.name !== program?.name) this.changed.emit();
  }

  /** The title as it is now is the foreground program's, and is to go when that does. */
  #noteTitle(pane: Pane): void {
    const program = this.#foregrounds.get(pane);
    if (program && pane.shell) program.title = pane.shell.title;
  }

  /** No hook tells of a program's exit in the middle of a command line, or in a nested shell. */
  #isSettled(pane: Pane): boolean {
    const program = this.#foregrounds.get(pane);
    if (!program) return false;
    const { pid, since, seen } = program;
    return seen - since >= SETTLED_MS && performance.now() - seen < SETTLED_MS && this.system.signal(pid, 0);
  }

  #lookIn(pane: Pane, delayMs: number): void {
    const waiting = this.#timers.get(pane.id);
    if (!this.panes.isOpen(pane) || (waiting && waiting.delayMs <= delayMs)) return;
    clearTimeout(waiting?.timer);
    const look = (): void => {
      this.#timers.delete(pane.id);
      if (delayMs !== LAST_LOOK_MS) this.#lookIn(pane, LAST_LOOK_MS);
      if (delayMs === STEADY_DELAY_MS && this.#isSettled(pane)) this.#noteTitle(pane);
      else void this.refresh(pane);
    };
    this.#timers.set(pane.id, { timer: setTimeout(look, delayMs), delayMs });
  }

  #readBranch(pane: Pane): void {
    const folder = pane.record.connection === LOCAL ? gitFolderOf(pane.record.cwd) : undefined;
    this.#setGitFolder(pane, folder);
    const branch = folder ? branchIn(folder) : null;
    if (branch === this.branchOf(pane)) return;
    this.#branches.set(pane, branch);
    this.changed.emit();
  }

  #setGitFolder(pane: Pane, folder: string | undefined): void {
    if (this.#gitFolders.get(pane) === folder) return;
    if (folder) this.#gitFolders.set(pane, folder);
    else this.#gitFolders.delete(pane);
    this.#heads.follow(new Set(this.#gitFolders.values()));
  }
}
