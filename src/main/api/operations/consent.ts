// Holds an agent's calls on a host or cluster to the person's consent. The dispatcher does that for every call that
// names a shell or a job, so no handler can forget it.
import { randomUUID } from 'node:crypto';
import { type OperationName, operations } from '@shared/api';
import type { Declaration } from '@shared/api/declare';
import { needsConsent, parseConnection, type Remote } from '@shared/connection';
import { RequestError } from '@shared/errors';
import type { PaneId, ShellId } from '@shared/ids';
import type { Consent, Use } from '../../access/consent';
import { type Caller, holdTo } from '../../access/credentials';
import { PipedJob } from '../../workspace/jobs/piped-job';
import type { Uses } from '../services';
import type { Call } from './handler';

interface Names {
  id?: ShellId;
  shell_id?: ShellId;
  agent_block_id?: PaneId;
}

/** Checks that Tandem has the tools for a connection, without contacting it. A failure is a 400. */
export async function checkedConnection(
  { connections }: Uses<'connections'>,
  caller: Caller,
  name: string | undefined,
): Promise<Remote | undefined> {
  const remote = parseConnection(name);
  if (remote?.kind === 'ssh' && caller.kind === 'agent' && !connections.askpass.exists)
    throw new RequestError(
      400,
      `connection: an agent cannot use SSH without Tandem's askpass helper, and there is none at ${connections.askpass.helper}.`,
    );
  if (remote) await connections.checkTool(remote);
  return remote;
}

/** What an agent's call would reach, if that needs consent. It throws what the handler would for a shell out of reach. */
export function reachedBy(
  services: Uses<'access' | 'panes' | 'jobs'>,
  name: OperationName,
  caller: Caller,
  fields: unknown,
): Use | undefined {
  if (caller.kind !== 'agent') return undefined;
  const input = fields as Names;
  const { pane } = caller;
  const { also }: Declaration = operations[name];
  const reach = (subject: string, remote: Remote | undefined): Use | undefined =>
    needsConsent(remote) ? { pane, remote, subject } : undefined;
  if (name.startsWith('shells.') && input.id && services.panes.findShell(input.id)?.shell.remote) {
    const { shell } = services.access.shell(
      caller,
      input.id,
      also?.includes('opener') ? 'opener' : 'teammate',
    );
    return reach(shell.id, shell.remote);
  }
  const own = services.panes.find(pane);
  if (!own || !input.shell_id || (input.agent_block_id ?? pane) !== pane) return undefined;
  if (own.sharedShell?.id === input.shell_id) return reach(input.shell_id, own.sharedShell.remote);
  const job = services.jobs.of(own).find(({ key }) => key === input.shell_id);
  return job instanceof PipedJob ? reach(job.key, job.remote) : undefined;
}

/** A caller that gave up while the person decided may have asked again, so its first call must have no effect. */
export function requireWaiting({ signal }: Pick<Call, 'signal'>): void {
  if (signal.aborted) throw new RequestError(409, 'The caller did not wait for the approval.');
}

/** Asks the person if they have not answered yet. The rest of the call is refused as soon as they revoke. */
export async function holdToConsent(consent: Consent, call: Call, use: Use): Promise<void> {
  await consent.require(use, { detail: 'It wants to use a shell that is open there.', asksAgain: false });
  requireWaiting(call);
  holdTo(call.caller, `consent ${use.subject}`, () => consent.check(use));
}

/** Asks for consent to start a job or a pane. Call the result with the new id, which the consent then covers. */
export async function consentToStart(
  { consent }: Uses<'consent'>,
  { caller, signal }: Pick<Call, 'caller' | 'signal'>,
  remote: Remote | undefined,
  detail: string,
): Promise<(id: string) => void> {
  if (caller.kind !== 'agent' || !needsConsent(remote)) return () => undefined;
  const use = { pane: caller.pane, remote, subject: randomUUID() };
  await consent.require(use, { detail, asksAgain: true, signal });
  return (id) => consent.rename(use, id);
}
