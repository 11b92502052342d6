import type { lifecycleOperations } from '@shared/api/lifecycle';
import { RequestError } from '@shared/errors';
import { isWithin } from '@system/paths';
import type { Typist } from '../../terminal/input/typist';
import type { Pane } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function lifecycleHandlers(
  services: Uses<
    | 'discards'
    | 'access'
    | 'lifecycle'
    | 'panes'
    | 'past'
    | 'privateShells'
    | 'quit'
    | 'runningIn'
    | 'restoring'
    | 'resumptions'
    | 'drawerOffers'
    | 'idleQuit'
    | 'terminals'
    | 'tracker'
    | 'work'
    | 'worktreeRecords'
  >,
): Handlers<keyof typeof lifecycleOperations> {
  const { panes, terminals, tracker } = services;

  async function runOffer(pane: Pane, command: string, by: Typist): Promise<void> {
    if (pane.record.provider) return services.resumptions.resume(pane);
    await tracker.refresh(pane);
    // It may have closed meanwhile.
    panes.stillOpen(pane);
    const program = tracker.foregroundOf(pane);
    if (program) throw new RequestError(409, `${program.name} is running in that pane; end it first.`);
    if (!pane.shell || pane.shell.enter(command, by))
      throw new RequestError(409, "That pane's shell is not running.");
  }

  return {
    async 'processes.list'({ block_ids, private_shell_ids }) {
      if (private_shell_ids) return { processes: await services.privateShells.runningIn(private_shell_ids) };
      const chosen = block_ids?.map((id) => panes.get(id));
      await Promise.all((chosen ?? panes.all).map((pane) => tracker.refresh(pane)));
      return { processes: await services.runningIn(chosen) };
    },

    'panes.restart': ({ id }) => terminals.restart(panes.get(id)),

    async 'panes.reopen'() {
      const paths = services.lifecycle.lastClosed.map(({ worktree, cwd }) => worktree?.path ?? cwd);
      for (const worktree of services.worktreeRecords.discarded)
        if (paths.some((path) => isWithin(worktree.path, path))) await services.discards.restore(worktree);
      for (const { worktree, cwd } of services.lifecycle.lastClosed) {
        const around = services.worktreeRecords.holding(worktree?.path ?? cwd);
        if (around) services.work.requireUsable(around);
      }
      return { block_id: services.lifecycle.reopen() };
    },

    async 'panes.offer'({ id, accept, drawer }, { caller }) {
      const pane = panes.get(id);
      if (drawer) return services.drawerOffers.answer(pane, accept, services.access.typist(caller));
      if (!pane.record.provider) await services.restoring.prompted(pane);
      const { offer, provider, typedAgent } = panes.stillOpen(pane).record;
      if (offer === null) throw new RequestError(409, 'That pane has nothing to run again.');
      if (accept && typedAgent?.conversationId) services.past.requireFree(typedAgent.conversationId);
      // Withdrawn first, so that a double click runs it once.
      panes.update(pane, { offer: null });
      try {
        if (accept) await runOffer(pane, offer, services.access.typist(caller));
        else if (provider) terminals.forgetAgent(pane);
        else await tracker.refresh(pane);
      } catch (error) {
        panes.update(pane, { offer });
        throw error;
      }
    },

    'app.quit'({ keep = [], when_idle }) {
      if (when_idle) services.idleQuit.wait(() => services.quit(keep));
      // After the answer has gone out, since quitting closes the connection.
      else setImmediate(() => services.quit(keep));
    },

    'app.stay': () => services.idleQuit.cancel(),
  };
}
