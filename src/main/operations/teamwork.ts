// Reading, writing to and waiting on any pane that the caller may reach.
import type { teamworkOperations } from '@shared/api/teamwork';
import { RequestError } from '@shared/errors';
import { nextSignal } from '../sharing/next-signal';
import type { Context, Handlers } from './handler';
import { readAnswer, typeAsAgent } from './ptyshell';

export function teamworkHandlers({
  access,
  changed,
  claims,
  panes,
}: Context): Handlers<keyof typeof teamworkOperations> {
  return {
    'shells.run'({ id, command, timeout_ms }, { caller, signal }) {
      const { pane, shell } = access.shell(caller, id, 'opener');
      return access.reading(caller, pane, () =>
        claims.sharingOf(pane, shell).run(command, timeout_ms, signal),
      );
    },

    'shells.input'({ id, text, keys }, { caller }) {
      const { pane, shell } = access.shell(caller, id, 'opener');
      if (caller.kind === 'agent' && shell === pane.shell && pane.askingPermission)
        throw new RequestError(403, 'That pane is asking for a permission, which only the person may give.');
      return typeAsAgent(claims.sharingOf(pane, shell), text, keys);
    },

    'shells.wait'({ id, ...request }, { caller, signal }) {
      const { pane, shell } = access.shell(caller, id, 'teammate');
      // `ready` presses a key to look for a draft, and a shared shell reports each question once, to its own agent.
      if (request.until === 'ready' || shell === pane.sharedShell) access.shell(caller, id, 'opener');
      return access.reading(caller, pane, () =>
        claims.sharingOf(pane, shell).wait(request, request.timeout_ms, signal),
      );
    },

    'shells.read'({ id, ...request }, { caller }) {
      const { pane, shell } = access.shell(caller, id, 'teammate');
      return access.reading(caller, pane, () => readAnswer(shell, request));
    },

    async 'panes.wait'({ id, until, timeout_ms }, { caller, signal }) {
      const deadline = performance.now() + timeout_ms;
      for (let pane = access.pane(caller, id, 'teammate'); ; pane = access.pane(caller, id, 'teammate')) {
        const seen = pane.status === 'idle' && !until.includes('idle') ? pane.seenResult : undefined;
        const status = seen ?? pane.status;
        const reached = until.includes(status);
        const left = signal.aborted ? 0 : deadline - performance.now();
        if (reached || left <= 0) return { reached, status, message: pane.statusMessage };
        await nextSignal<unknown>([changed, panes.closed], left, signal);
      }
    },
  };
}
