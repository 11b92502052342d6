// A terminal pane's own process: starting it, replacing it, and what follows its exit.
import { isEqual } from 'es-toolkit';
import { LOCAL } from '@shared/connection';
import { RequestError } from '@shared/errors';
import { ownShellId } from '@shared/ids';
import { KnownProvider, knownProvider } from '@shared/providers';
import type { Settings } from '@shared/settings/schema';
import { Signal } from '@shared/signal';
import { DEFAULT_PANE_SIZE, type Size } from '@shared/size';
import { commandLine } from '@system/paths';
import { loginShell } from '@system/programs';
import type { System } from '@system/system';
import type { PaneRecord } from '../../storage/database/block-store';
import type { Past } from '../../terminal/output/checkpoint';
import type { Shell } from '../../terminal/shells/shell';
import type { Shells } from '../../terminal/shells/shells';
import { type Pane, remotePlaceOf } from './pane';
import type { Panes } from './panes';
import { followPrograms } from './program-status';
import type { Remains } from './remains';
import { runningIn } from './running';
import type { Statuses } from './statuses';
import type { AgentLaunch, TerminalAgents } from './terminal-agents';
import type { Tracker } from './tracker';

export interface TerminalsOptions {
  system: System;
  settings(): Settings;
  shells: Shells;
  panes: Panes;
  tracker: Tracker;
  statuses: Statuses;
  remains: Remains;
  agents: TerminalAgents;
}

/**
 * A terminal pane with a provider is in one of two states. With a `command`, which is then the provider's bare name,
 * its process is the agent. Without, its process is a shell, and its `offer` is to resume the agent.
 */
export class Terminals {
  /** The pane's shell has exited, and left no process and no result to keep the pane open for. */
  readonly finished = new Signal<Pane>();
  /** Of the panes that wait. */
  readonly #sizes = new WeakMap<Pane, Size>();

  constructor(private readonly options: TerminalsOptions) {
    const { panes, statuses, tracker } = options;
    const looks = new WeakMap<Pane, () => void>();
    panes.shellStarted.on(({ pane, shell }) =>
      looks.set(
        pane,
        followPrograms(statuses, pane, shell, () => options.settings()),
      ),
    );
    tracker.recognised.on((pane) =>
      pane.record.typedAgent ? looks.get(pane)?.() : statuses.forgetTurn(pane),
    );
  }

  /** For a pane that is being opened. One that waits is only checked, so that a missing agent is refused at once. */
  start(pane: Pane, size: Size): void {
    const { command, cwd, waiting } = pane.record;
    const agent = command ? this.#agentLaunch(pane) : undefined;
    if (waiting) this.#sizes.set(pane, size);
    else this.#startShell(pane, cwd, size, agent);
  }

  /** Starts the process of a pane that has waited. If that fails, Restart tries again, with the first message. */
  release(pane: Pane): void {
    try {
      this.#startShell(
        pane,
        this.options.panes.folders.own(pane),
        this.#sizes.get(pane) ?? DEFAULT_PANE_SIZE,
        pane.record.command ? this.#agentLaunch(pane) : undefined,
      );
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.options.statuses.set(pane, 'failed', error.message);
    }
  }

  /** Whether the pane had a durable shell, which it now has again. */
  resume(pane: Pane): boolean {
    const { durable, command, provider } = pane.record;
    const shell = durable && this.options.shells.resume(pane.id, pane.cwd);
    if (!shell) return false;
    const known = command && KnownProvider.safeParse(provider).data;
    if (known) this.options.agents.follower(pane.id, known)(shell, (id) => this.#noteConversation(pane, id));
    this.#adopt(pane, shell);
    return true;
  }

  /** For a terminal pane whose process did not live to see this run, or ended when the pane closed. */
  noteEnded(pane: Pane): void {
    const { provider, agentCwd, cwd, typedAgent } = pane.record;
    this.options.statuses.cutOff(pane);
    const offer = this.#isDisplaced(pane) ? null : this.#offerFor(pane.record);
    const ended = {
      offer,
      typedAgent: offer === null || provider ? null : typedAgent,
      agentCwd: provider ? (agentCwd ?? cwd) : null,
      command: null,
      running: null,
    };
    if (!isEqual({ ...pane.record, ...ended }, pane.record)) this.options.panes.update(pane, ended);
    if (provider) this.options.panes.folders.check(pane);
  }

  /** Gives such a pane a shell. Its folder is looked for again, since that may be long after `noteEnded`. */
  startAfresh(pane: Pane): void {
    this.noteEnded(pane);
    this.#restore(pane, this.#isDisplaced(pane) ? pane.record.cwd : undefined);
  }

  /** An agent's offer waits for its folder. A command would be typed into a shell that is somewhere else. */
  #isDisplaced({ record: { connection, provider, cwd } }: Pane): boolean {
    return connection === LOCAL && !provider && !this.options.system.canEnter(cwd);
  }

  /** Nothing is ever run again unasked, not even a pane's own command. */
  #offerFor({ view, provider, command, running, offer, ofProject, typedAgent }: PaneRecord): string | null {
    const { system } = this.options;
    if (view === 'term' && provider) return provider;
    if (ofProject && command) return command.at(-1) ?? null;
    // A command that was off the record is not offered in any form.
    if ((command ?? running) && typedAgent?.resume) return typedAgent.resume;
    return command ? commandLine(system, loginShell(system), command) : (running ?? offer);
  }

  /** A fresh shell, under what the pane last showed. `gone` is the directory that it should have started in. */
  #restore(pane: Pane, gone: string | undefined): void {
    const { system, remains } = this.options;
    const how = remains.isReopening(pane) ? 'reopened' : 'restored';
    // A folder's name can hold control characters, and the label is written to the terminal.
    const name = gone?.replace(`${system.home}/`, '~/').replaceAll(/\p{Cc}/gu, '?');
    const label = name ? `${how}; ${name} is gone` : how;
    try {
      if (pane.shell) this.#replaceShell(pane, undefined, label);
      else this.#continue(pane, remains.own(pane).past, label);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.options.statuses.set(pane, 'failed', error.message);
    }
  }

  restart(pane: Pane): void {
    if (pane.record.view !== 'term')
      throw new RequestError(409, 'Only a terminal pane has a process to restart.');
    if (pane.record.waiting) throw new RequestError(409, 'That pane is waiting for a set-up or an approval.');
    if (pane.shell?.running && pane.shell.state.disconnected && pane.shell.durability)
      return pane.shell.durability.reconnect();
    if (pane.shell?.running) throw new RequestError(409, "That pane's process is still running.");
    const agent = pane.record.command ? this.#agentLaunch(pane) : undefined;
    this.#replaceShell(pane, agent, pane.shell?.state.disconnected ? 'reconnecting' : undefined);
  }

  /** A process cannot move into tmux, so a shell that is outside it is replaced. It must have nothing running. */
  async setDurable(pane: Pane, durable: boolean): Promise<void> {
    const { shell } = pane;
    const replaced = durable && shell?.running && !shell.durability;
    const [running] = replaced ? await runningIn([pane], this.options) : [];
    const name = running?.name ?? (replaced && shell.commands.current && 'A command');
    if (name || (replaced && pane.record.command))
      throw new RequestError(
        409,
        `${name || 'A program'} is running in that pane, and cannot be moved into tmux. End it first, or open a new pane.`,
      );
    this.options.panes.update(this.options.panes.stillOpen(pane), { durable });
    if (replaced && pane.shell === shell) this.#replaceShell(pane, undefined, 'keeps running after quit');
  }

  /** Puts the pane's agent, in its earlier conversation, in the place of the shell that a restart gave it. */
  resumeAgent(pane: Pane, provider: string): void {
    this.#replaceShell(pane, this.#agentLaunch(pane));
    this.options.panes.update(pane, { command: [provider], running: null, offer: null, typedAgent: null });
  }

  /** The pane is an ordinary terminal from now on. */
  forgetAgent(pane: Pane): void {
    this.options.panes.update(pane, {
      title: pane.record.titleGenerated ? null : pane.record.title,
      provider: null,
      agentCwd: null,
      conversationId: null,
      launch: {},
      firstMessage: null,
      offer: null,
      openedBy: null,
    });
    this.options.panes.folders.check(pane);
    this.options.statuses.dismiss(pane);
  }

  #agentLaunch({ id, record }: Pane): AgentLaunch | undefined {
    const { provider, conversationId, firstMessage, launch } = record;
    if (provider === null) return undefined;
    return this.options.agents.launch(id, knownProvider(provider), {
      prompt: firstMessage ?? undefined,
      conversationId,
      options: launch,
      cwd: record.agentCwd ?? record.cwd,
    });
  }

  #replaceShell(pane: Pane, agent: AgentLaunch | undefined, label = 'restarted'): void {
    const previous = pane.shell;
    // The new shell carries on the same log, from what the store has of it.
    previous?.output.log.flush();
    const past = previous?.past ?? this.options.remains.own(pane).past;
    this.#continue(pane, past, agent?.resumed ? 'resumed' : label, agent);
    if (previous) this.options.shells.processTrees.retire(previous);
    this.options.statuses.set(pane, 'idle');
  }

  #continue(pane: Pane, past: Past, label: string, agent?: AgentLaunch): void {
    const { folders } = this.options.panes;
    const isProgram = agent !== undefined || (pane.record.command && !remotePlaceOf(pane.record));
    const cwd = agent?.cwd ?? (isProgram ? folders.own(pane) : folders.nearest(pane));
    // An agent's last screen stays in view until it has been resumed, even if it was a full-screen one.
    const fullScreen = pane.hasAgent && !agent;
    this.#startShell(pane, cwd, past.size, agent).output.recall(past, label, { fullScreen });
    this.options.remains.drop(pane, 'own');
  }

  #startShell(pane: Pane, cwd: string, size: Size, agent?: AgentLaunch): Shell {
    const program = agent?.argv ?? pane.record.command ?? 'own';
    const place = remotePlaceOf(pane.record);
    // A pane that is being opened is not open yet, and its directory was asked for.
    const remembered = this.options.panes.isOpen(pane) && !pane.record.command;
    const shell = this.options.shells.start({
      id: ownShellId(pane.id),
      pane: pane.id,
      program,
      cwd,
      remote: place && { ...place, remembered },
      durable: pane.record.durable,
      size,
      guarded: agent !== undefined || pane.record.openedBy !== null || pane.record.ofProject,
      env: agent?.env ?? {},
    });
    if (agent) {
      if (pane.record.firstMessage) this.options.panes.update(pane, { firstMessage: null });
      this.#noteConversation(pane, agent.conversationId);
      agent.follow(shell, (id) => this.#noteConversation(pane, id));
    }
    this.#adopt(pane, shell, agent);
    return shell;
  }

  #adopt(pane: Pane, shell: Shell, agent?: AgentLaunch): void {
    shell.setTakenOver(pane.record.terminalTakenOver);
    shell.exited.on((code) => void this.#onExit(pane, shell, code, agent));
    this.options.panes.setShell(pane, shell);
  }

  #noteConversation(pane: Pane, conversationId: string | null): void {
    if (conversationId !== pane.record.conversationId) this.options.panes.update(pane, { conversationId });
  }

  /** Only starting a shell on a host can tell that it has no tmux. The pane has just said what to install. */
  #doWithoutTmux(pane: Pane, shell: Shell): void {
    if (!this.options.panes.isOpen(pane) || pane.shell !== shell) return;
    this.options.panes.update(pane, { durable: false });
    this.#replaceShell(pane, undefined, 'this shell ends when Tandem quits');
  }

  /** `exit` closes a pane, as in any terminal, but only when that would end nothing and hide no result. */
  async #onExit(pane: Pane, shell: Shell, code: number, agent?: AgentLaunch): Promise<void> {
    if (shell.durability?.vanished) return queueMicrotask(() => this.startAfresh(pane));
    if (shell.durability?.unsupported && !pane.record.command)
      return queueMicrotask(() => this.#doWithoutTmux(pane, shell));
    this.options.panes.update(pane, { running: null });
    const { command, drawerOpen, worktree } = pane.record;
    const lost = shell.state.disconnected;
    const mayClose =
      code === 0 &&
      !lost &&
      !shell.durability?.late &&
      !command &&
      !drawerOpen &&
      !worktree &&
      !pane.sharedShell?.state.leased;
    const idle = mayClose && (await runningIn([pane], this.options)).length === 0;
    // All who listen for this exit must have heard of it before the shell is replaced.
    if (agent) await Promise.resolve();
    if (!this.options.panes.isOpen(pane) || pane.shell !== shell) return;
    if (idle) return this.finished.emit(pane);
    try {
      const successor = agent?.successor(shell, code);
      if (successor) this.#replaceShell(pane, successor);
      else this.options.statuses.set(pane, code === 0 && !lost ? 'done' : 'failed', lost);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.options.statuses.set(pane, 'failed', error.message);
    }
  }
}
