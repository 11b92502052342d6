// Reading, writing to and waiting on any pane that the caller may reach.
import type { teamworkOperations } from '@shared/api/teamwork';
import { RequestError } from '@shared/errors';
import { providerName } from '@shared/providers';
import { nextSignal } from '@system/next-signal';
import { readOutput } from '../../terminal/output/read';
import type { Pane } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import type { Handlers } from './handler';
import { typeAsAgent } from './ptyshell';

/** A restart leaves a shell in the place of a pane's agent, and that would run a message as a command. */
function requireItsAgent({ record: { view, provider, command } }: Pane): void {
  if (view !== 'term' || provider === null || command) return;
  throw new RequestError(
    409,
    `${providerName(provider)} is no longer running in that pane, and only the person can resume it.`,
  );
}

/** The same for any other program, until a command shows that the shell is known to be one. */
function requireItsProgram({ record, shell }: Pane): void {
  if (record.offer === null || shell?.commands.last) return;
  throw new RequestError(
    409,
    'The program in that pane is no longer running, and a shell has its place; use run to start it again.',
  );
}

export function teamworkHandlers({
  access,
  changed,
  claims,
  panes,
  resumptions,
  statuses,
}: Uses<'access' | 'changed' | 'claims' | 'panes' | 'resumptions' | 'statuses'>): Handlers<
  keyof typeof teamworkOperations
> {
  return {
    'shells.run'({ id, command, timeout_ms }, { caller, signal }) {
      const { pane, shell } = access.shell(caller, id, 'opener');
      if (shell === pane.shell) requireItsAgent(pane);
      return access.reading(caller, pane, () =>
        claims.sharingOf(pane, shell).run(command, timeout_ms, signal),
      );
    },

    async 'shells.input'({ id, text, keys }, { caller }) {
      const target = access.shell(caller, id, 'opener');
      if (caller.kind !== 'agent' && target.shell === target.pane.shell)
        await resumptions.readyForMessage(target.pane);
      const { pane, shell } = access.shell(caller, id, 'opener');
      // Before each write, since keys wait their turn and Enter follows text after a pause.
      const check = (): void => {
        access.shell(caller, id, 'opener');
        if (shell !== pane.shell) return;
        requireItsAgent(pane);
        requireItsProgram(pane);
        if (caller.kind === 'agent' && statuses.isAskingPermission(pane))
          throw new RequestError(
            403,
            'That pane is asking for a permission, which only the person may give.',
          );
      };
      const answer = await typeAsAgent(claims.sharingOf(pane, shell), text, keys, check);
      return answer.reason === 'not_running' ? { ...answer, error: 'The process there has ended.' } : answer;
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
      return access.reading(caller, pane, () => readOutput(shell.output, request));
    },

    async 'panes.wait'({ id, until, timeout_ms }, { caller, signal }) {
      const deadline = performance.now() + timeout_ms;
      for (let pane = access.pane(caller, id, 'teammate'); ; pane = access.pane(caller, id, 'teammate')) {
        const now = statuses.of(pane);
        const status = (now.status === 'idle' && !until.includes('idle') && now.seen) || now.status;
        const reached = until.includes(status);
        const left = signal.aborted ? 0 : deadline - performance.now();
        if (reached || left <= 0) return { reached, status, message: now.message };
        requireItsAgent(pane);
        await nextSignal<unknown>([changed, panes.closed], left, signal);
      }
    },
  };
}
