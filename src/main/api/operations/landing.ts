import type { landingOperations } from '@shared/api/landing';
import { changesOf } from '../../work/review/changes';
import type { Uses } from '../services';
import type { Handlers } from './handler';
import { reachWorktree } from './worktrees';

export function landingHandlers(
  services: Uses<
    | 'access'
    | 'checkouts'
    | 'checks'
    | 'discards'
    | 'git'
    | 'landings'
    | 'members'
    | 'panes'
    | 'progress'
    | 'pullRequests'
    | 'statuses'
    | 'tracker'
    | 'work'
    | 'worktreeRecords'
  >,
): Handlers<keyof typeof landingOperations> {
  const {
    checks,
    discards,
    landings,
    panes,
    pullRequests,
    tracker,
    work,
    worktreeRecords: records,
  } = services;
  return {
    async 'checks.run'({ id, names }) {
      const worktree = records.get(id);
      work.requireUsable(worktree);
      await checks.run(worktree, names);
      return { checks: await checks.current(worktree) };
    },
    'checks.stop': ({ id }) => checks.stop(records.get(id)),
    'checks.output': ({ id, name, from }, { caller }) =>
      checks.outputOf(reachWorktree(services, caller, id), name).tail(from),
    'checks.afterTurns': ({ id, enabled }) => checks.setAfterTurns(records.get(id), enabled),

    'worktrees.changes': async ({ id }) => {
      const { files, more_files } = await changesOf(services, records.get(id).path, 'branch');
      return { files, more_files };
    },
    'worktrees.landing': ({ id }) => landings.outlook(records.get(id)),
    async 'worktrees.land'(input) {
      const worktree = records.get(input.id);
      const landing = await landings.land(worktree, input);
      if (!landing.landed) return landing;
      for (const pane of services.members.of(worktree)) services.statuses.noteReviewed(pane);
      await services.progress.refresh(worktree.path);
      return landing;
    },
    'worktrees.pullRequest': (input) => pullRequests.open(records.get(input.id), input),

    'worktrees.discarding': async ({ id }) => ({ not_kept: await discards.notKept(records.get(id)) }),
    async 'worktrees.discard'({ id }) {
      // A pane may have gone into it a moment ago.
      await Promise.all([discards.recovered, ...panes.all.map((pane) => tracker.refresh(pane))]);
      // As after a reply that was lost.
      if (records.discarded.some((other) => other.id === id)) return { not_kept: [] };
      return discards.discard(records.get(id));
    },
    async 'worktrees.restore'({ id }) {
      await discards.recovered;
      const worktree = records.discarded.find((other) => other.id === id) ?? records.get(id);
      await discards.restore(worktree);
      work.refresh(worktree);
      await checks.current(worktree);
      return work.summaryOf(worktree);
    },
  };
}
