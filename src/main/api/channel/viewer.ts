// The part of the state that a phone page is sent: what its grant lets it see, and nothing of a private pane.
import { hostname } from 'node:os';
import type { Check } from '@shared/api/worktrees';
import { panesOf } from '@shared/layout';
import type { PaneState } from '@shared/state';
import type { ViewerState, WatchedPane } from '@shared/viewer';
import type { Caller } from '../../access/credentials';
import type { Sharing } from '../../terminal/sharing/sharing';
import type { Uses } from '../services';
import type { LiveState } from './live-state';

/** Fields are named one by one, so that a new one reaches no device by accident. */
function watched(
  pane: PaneState,
  own: Sharing | undefined,
  checks: readonly Check[],
  answers: boolean,
): WatchedPane {
  return {
    id: pane.id,
    view: pane.view,
    title: pane.title,
    cwd: pane.cwd,
    branch: pane.branch,
    provider: pane.provider,
    typedAgent: pane.typedAgent,
    waiting: pane.waiting,
    status: pane.status,
    statusSinceMs: pane.statusSinceMs,
    statusMessage: pane.statusMessage,
    finished: pane.finished,
    words: pane.words,
    interrupted: pane.interrupted,
    dormant: pane.dormant,
    changes: pane.changes,
    checks: checks.map(({ name, state }) => ({ name, state })),
    approvals: answers ? pane.approvals : [],
    jobs: pane.jobs.map(({ output_path: _path, output_error: _error, ...job }) => job),
    statuses: pane.statuses,
    subagents: pane.subagents,
    shell: pane.shell,
    sharedShell: pane.sharedShell,
    sharing: pane.sharing,
    terminalSharing: own?.state ?? null,
  };
}

export function viewerState(
  services: Uses<'access' | 'claims' | 'toolInstances'> & { liveState: LiveState },
  caller: Caller,
): ViewerState {
  const { access } = services;
  const { home, inbox, panes, workspaces, worktrees } = services.liveState.current;
  const checks = new Map(
    worktrees.flatMap((worktree) => worktree.block_ids.map((id) => [id, worktree.checks])),
  );
  const grant = access.grantOf(caller) ?? 'view';
  const seen = new Map(access.panes(caller).map((pane) => [pane.id, pane]));
  const all = workspaces.map(({ id, name, tabs }) => ({
    id,
    name,
    panes: tabs
      .flatMap(({ layout }) => panesOf(layout))
      .flatMap((pane) => {
        const [state, visible] = [panes[pane], seen.get(pane)];
        return state && visible
          ? [
              watched(
                state,
                services.claims.findSharing(visible.shell),
                checks.get(pane) ?? [],
                grant !== 'view',
              ),
            ]
          : [];
      }),
  }));
  const toolInstances = access.grantOf(caller) ? services.toolInstances.of(caller).length : 0;
  return {
    grant,
    hostname: hostname(),
    home,
    toolInstances,
    workspaces: all.filter(({ panes: its }) => its.length > 0),
    inbox: inbox.filter(({ block_id }) => seen.has(block_id)),
  };
}
