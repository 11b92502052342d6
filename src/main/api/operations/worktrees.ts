import { uniq } from 'es-toolkit';
import type { worktreeOperations } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import { PROJECT_FILE } from '@shared/project';
import { currentDirectory } from '@system/processes/inspect';
import type { Caller } from '../../access/credentials';
import { findFile } from '../../repository/project/read';
import { offeredBranches, sourceAround, startOf } from '../../repository/worktrees/source';
import { usesWorktree } from '../../repository/worktrees/worktrees';
import type { WorktreeRecord } from '../../storage/database/worktree-store';
import { isUnderWay } from '../../work/set-ups';
import type { Uses } from '../services';
import { directoryField } from './fields';
import type { Handlers } from './handler';

type Sight = Uses<'access' | 'members' | 'panes' | 'worktreeRecords'>;

/** An agent sees only the worktree that its pane is in, and a phone those of the panes that it sees. */
function visible(
  { access, members, panes, worktreeRecords }: Sight,
  caller: Caller,
): readonly WorktreeRecord[] {
  if (access.grantOf(caller) === 'owner') return worktreeRecords.all;
  const seen = (caller.kind === 'agent' ? [panes.get(caller.pane)] : access.panes(caller)).map((pane) =>
    members.worktreeOf(pane),
  );
  return worktreeRecords.all.filter((worktree) => seen.includes(worktree));
}

export function reachWorktree(services: Sight, caller: Caller, id: string): WorktreeRecord {
  const worktree = visible(services, caller).find((candidate) => candidate.id === id);
  if (!worktree) throw new RequestError(404, `There is no worktree ${id}.`);
  return worktree;
}

export function worktreeHandlers(
  services: Uses<
    | 'access'
    | 'checks'
    | 'discards'
    | 'git'
    | 'members'
    | 'panes'
    | 'progress'
    | 'removals'
    | 'setUps'
    | 'system'
    | 'tracker'
    | 'work'
    | 'worktreeRecords'
    | 'worktreeServices'
  >,
): Handlers<keyof typeof worktreeOperations> {
  const { system, git, panes, removals, setUps, tracker, work, worktreeRecords, worktreeServices } = services;
  const refreshDirectories = (): Promise<unknown> =>
    Promise.all(panes.all.map((pane) => tracker.refresh(pane)));

  const reach = (caller: Caller, id: string): WorktreeRecord => reachWorktree(services, caller, id);

  return {
    async 'worktrees.list'(_input, { caller }) {
      await services.discards.recovered;
      await Promise.all(visible(services, caller).map((worktree) => services.checks.current(worktree)));
      for (const { landed, path } of visible(services, caller))
        if (landed) await services.progress.refresh(path);
      const worktrees = visible(services, caller).map((worktree) => {
        work.refresh(worktree);
        const summary = work.summaryOf(worktree);
        return caller.kind === 'agent' ? Object.assign(summary, { block_ids: [caller.pane] }) : summary;
      });
      return { worktrees, discarded: caller.kind === 'agent' ? [] : work.discarded };
    },

    async 'worktrees.source'({ cwd }) {
      const source = await sourceAround(git, worktreeRecords, directoryField(system, 'cwd', cwd));
      const [{ name, commit }, branches] = await Promise.all([
        startOf(git, source),
        offeredBranches(git, source),
      ]);
      return {
        repository: source.path,
        branch: name,
        commit,
        branches,
        project: findFile(source.path, PROJECT_FILE) !== undefined,
      };
    },

    async 'worktrees.check'({ block_ids, ids }) {
      const closing = new Set(block_ids.map((id) => panes.get(id)));
      const theirs = [...closing].flatMap(
        ({ record }) => (record.worktree && worktreeRecords.around(record.worktree.path)) ?? [],
      );
      const chosen = uniq([...theirs, ...ids.map((id) => worktreeRecords.get(id))]);
      await refreshDirectories();
      return { worktrees: await Promise.all(chosen.map((worktree) => removals.outlook(worktree, closing))) };
    },

    async 'worktrees.remove'({ id, ignored, keep = [] }) {
      const discarded = worktreeRecords.discarded.find((other) => other.id === id);
      if (discarded) return services.discards.deleteForGood(discarded).then(() => ({ removed: true }));
      const worktree = worktreeRecords.get(id);
      const directories = await Promise.all(keep.map((pid) => currentDirectory(system, pid)));
      if (
        usesWorktree(
          worktree,
          directories.filter((directory) => directory !== undefined),
        )
      )
        return { removed: false, reason: 'A process that you kept is running in it.' };
      await refreshDirectories();
      return removals.remove(worktree, ignored);
    },

    async 'worktrees.setUp'({ id, action }) {
      const worktree = worktreeRecords.get(id);
      if (action === 'run') {
        work.requirePane(worktree);
        setUps.run(worktree);
      } else await setUps.stop(worktree, action === 'skip');
      return work.summaryOf(worktree);
    },

    'worktrees.setUpOutput': ({ id, from }, { caller }) => setUps.outputOf(reach(caller, id)).tail(from),

    async 'worktrees.service'({ id, name, action }, { caller }) {
      const worktree = reach(caller, id);
      const before = worktreeServices.get(worktree, name);
      if (action !== 'stop') work.requirePane(worktree);
      if (action !== 'stop' && isUnderWay(worktree))
        throw new RequestError(409, 'That worktree is being set up, and its services start after that.');
      if (action !== 'start') await worktreeServices.stop(worktree, name);
      // The last pane may have closed while the service stopped.
      if (action === 'restart') work.requirePane(worktree);
      if (action !== 'stop') await worktreeServices.start(worktree, name);
      return (
        worktreeServices.summaries(worktree).find((service) => service.name === name) ?? {
          ...before,
          state: 'stopped',
          listening: [],
        }
      );
    },

    'worktrees.serviceOutput'({ id, name, from }, { caller }) {
      const worktree = reach(caller, id);
      if (from === 0) worktreeServices.get(worktree, name);
      return worktreeServices.outputOf(worktree, name).tail(from);
    },
  };
}
