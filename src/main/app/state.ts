// Builds the state that pages draw, by asking each feature for its part.
import { basename } from 'node:path';
import { pick } from 'es-toolkit';
import type { AppState, PaneState } from '@shared/state';
import type { Services } from '../api/services';
import type { Pane } from '../workspace/panes/pane';

type StateSources = Omit<Services, 'state' | 'liveState'>;

/** The command that a pane was opened for, without its program's folder. A project's is a line for bash. */
function ownCommand({ record: { command, ofProject } }: Pane): string | null {
  if (!command) return null;
  return ofProject ? (command.at(-1) ?? null) : command.with(0, basename(command[0] ?? '')).join(' ');
}

function paneState(sources: StateSources, pane: Pane): PaneState {
  const { id, record } = pane;
  const { status, sinceMs, message } = sources.statuses.of(pane);
  const { finished, words, unread, interrupted } = sources.statuses.reported(pane);
  return {
    id,
    ...pick(record, [
      'reopenings',
      'view',
      'connection',
      'durable',
      'offer',
      'drawerOffer',
      'provider',
      'worktree',
      'waiting',
    ]),
    ...pick(record, ['openedBy', 'teammateIn', 'private', 'drawerOpen', 'drawerRatio']),
    typedAgent: record.typedAgent && {
      id: record.typedAgent.id,
      resumable: record.typedAgent.resume !== undefined,
    },
    title: sources.tracker.titleOf(pane),
    named: record.title !== null,
    running: pane.hasAgent || record.typedAgent ? null : (record.running ?? ownCommand(pane)),
    newOutput: sources.unwatched.hasNewOutput(pane),
    dormant: sources.resumptions.isDormant(pane),
    cwd: pane.cwd,
    branch: sources.tracker.branchOf(pane),
    listening: sources.ports.ofPane(id),
    missingFolder: sources.panes.folders.missing(pane),
    unstarted: sources.restoring.waits(id),
    status,
    statusSinceMs: sinceMs,
    statusMessage: message,
    finished: finished ?? null,
    words: words ?? null,
    unread: unread ?? false,
    interrupted: interrupted ?? false,
    changes: sources.progress.ofPane(pane),
    approvals: sources.approvals.of(pane),
    jobs: sources.jobs.summaries(pane),
    subagents: sources.subagents.summaries(pane),
    statuses: sources.statusLines.of(id),
    manager: sources.managers.stateOf(pane),
    readers: sources.teamwork.readersOf(pane),
    shell: pane.shell?.state ?? null,
    sharedShell: pane.sharedShell?.state ?? null,
    sharing: sources.claims.findSharing(pane.sharedShell)?.state ?? null,
  };
}

export function buildState(sources: StateSources): AppState {
  const { system, machines, workspaces, watchers } = sources;
  const panes = sources.panes.all;
  return {
    os: system.os,
    home: system.home,
    workspaces: workspaces.all,
    activeWorkspace: workspaces.active.id,
    machines: machines.all.map((machine) => ({
      ...machine.summary,
      approvals: sources.approvals.of(machine),
    })),
    activeMachine: machines.all.find(({ id }) => id === workspaces.activeMachine)?.id ?? null,
    leader: sources.leader.page,
    panes: Object.fromEntries(panes.map((pane) => [pane.id, paneState(sources, pane)])),
    worktrees: sources.worktreeRecords.all.map((worktree) => sources.work.summaryOf(worktree)),
    discarded: sources.work.discarded,
    projectOffers: [...sources.projects.offers],
    devices: sources.devices.all,
    watchers: Object.fromEntries(panes.map((pane) => [pane.id, watchers.of(pane)])),
    consents: sources.consent.all,
    toolInstances: sources.toolInstances.all,
    extensions: sources.extensions.all,
    notices: sources.notices.all,
    inbox: sources.inbox.all,
    quitting: sources.idleQuit.waiting,
    webhook: sources.webhook.last,
    welcomed: sources.store.instance.record.welcomed,
    settings: sources.settings.state,
  };
}
