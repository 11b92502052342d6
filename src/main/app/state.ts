// Builds the state that pages draw, by asking each feature for its part.
import { pick } from 'es-toolkit';
import type { AppState, PaneState } from '@shared/state';
import type { Services } from '../api/services';
import type { Pane } from '../workspace/panes/pane';

type StateSources = Omit<Services, 'state' | 'liveState'>;

function paneState(sources: StateSources, pane: Pane): PaneState {
  const { id, record } = pane;
  const { status, sinceMs, message } = sources.statuses.of(pane);
  return {
    id,
    ...pick(record, [
      'reopenings',
      'view',
      'connection',
      'durable',
      'offer',
      'provider',
      'worktree',
      'waiting',
    ]),
    ...pick(record, ['openedBy', 'teammateIn', 'private', 'drawerOpen', 'drawerRatio']),
    title: sources.tracker.titleOf(pane),
    cwd: pane.cwd,
    branch: sources.tracker.branchOf(pane),
    listening: sources.ports.ofPane(id),
    missingFolder: sources.panes.folders.missing(pane),
    status,
    statusSinceMs: sinceMs,
    statusMessage: message,
    approvals: sources.approvals.of(pane),
    jobs: sources.jobs.summaries(pane),
    subagents: sources.subagents.summaries(pane),
    statuses: sources.statusLines.of(id),
    readers: sources.teamwork.readersOf(pane),
    shell: pane.shell?.state ?? null,
    sharedShell: pane.sharedShell?.state ?? null,
    sharing: sources.claims.findSharing(pane.sharedShell)?.state ?? null,
  };
}

export function buildState(sources: StateSources): AppState {
  const { system, workspaces, watchers } = sources;
  const panes = sources.panes.all;
  return {
    os: system.os,
    home: system.home,
    workspaces: workspaces.all,
    activeWorkspace: workspaces.active.id,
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
    webhook: sources.webhook.last,
    welcomed: sources.store.instance.record.welcomed,
    settings: sources.settings.state,
  };
}
