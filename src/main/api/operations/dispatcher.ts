// The one way into an operation, for every transport: check the caller, check the input, run the handler.
import { type OperationName, operations } from '@shared/api';
import type { Declaration } from '@shared/api/declare';
import { RequestError } from '@shared/errors';
import type { Caller } from '../../access/credentials';
import { whileAllowed } from '../../access/while-allowed';
import type { ChannelServices } from '../channel/channel';
import type { Controls, Services } from '../services';
import { agentHandlers } from './agents';
import { appHandlers } from './app';
import { approvalHandlers } from './approvals';
import { attachmentHandlers } from './attachments';
import { channelHandlers } from './channel';
import { connectHandlers } from './connect';
import { connectionHandlers } from './connections';
import { reachedBy, withConsent } from './consent';
import { conversationHandlers } from './conversation';
import { deviceHandlers } from './devices';
import { extensionHandlers } from './extensions';
import { parseInput } from './fields';
import type { Call, Handlers, Result } from './handler';
import { historyHandlers } from './history';
import { jobHandlers } from './jobs';
import { lifecycleHandlers } from './lifecycle';
import { panelHandlers } from './panels';
import { paneHandlers } from './panes';
import { ptyshellHandlers } from './ptyshell';
import { settingsHandlers } from './settings';
import { shellHandlers } from './shells';
import { subagentHandlers } from './subagents';
import { teamworkHandlers } from './teamwork';
import { terminalHandlers } from './terminal';
import { voiceHandlers } from './voice';
import { webhookHandlers } from './webhook';
import { workspaceHandlers } from './workspaces';
import { worktreeHandlers } from './worktrees';

type Fields = Record<string, unknown>;

export class Dispatcher {
  readonly #services: ChannelServices & Controls & Services;
  readonly #handlers: Handlers;

  constructor(services: ChannelServices & Controls & Services) {
    this.#services = services;
    this.#handlers = {
      ...paneHandlers(services),
      ...lifecycleHandlers(services),
      ...shellHandlers(services),
      ...ptyshellHandlers(services),
      ...teamworkHandlers(services),
      ...approvalHandlers(services),
      ...historyHandlers(services),
      ...workspaceHandlers(services),
      ...agentHandlers(services),
      ...conversationHandlers(services),
      ...attachmentHandlers(services),
      ...jobHandlers(services),
      ...subagentHandlers(services),
      ...panelHandlers(services),
      ...extensionHandlers(services),
      ...voiceHandlers(services),
      ...webhookHandlers(services),
      ...worktreeHandlers(services),
      ...connectHandlers(services),
      ...connectionHandlers(services),
      ...deviceHandlers(services),
      ...terminalHandlers(services),
      ...settingsHandlers(services),
      ...channelHandlers(services, (name, call, input) => this.dispatch(name, call, () => input)),
      ...appHandlers(services),
    };
  }

  allows(name: OperationName, caller: Caller): boolean {
    return !this.#refusal(name, caller);
  }

  /** `readFields` runs only for a caller that is allowed, so a stranger's body is never read. */
  async dispatch<N extends OperationName>(
    name: N,
    call: Call,
    readFields: () => Fields | Promise<Fields>,
  ): Promise<Result<N>> {
    this.authorise(name, call.caller);
    const { input: schema, also }: Declaration = operations[name];
    const input = parseInput(schema, await readFields());
    if (call.caller.kind === 'agent' && also?.includes('teammate')) {
      await this.#services.teamwork.admit(call.caller.pane);
      // It has given up, and may have asked again, so this call must have no effect.
      if (call.signal.aborted) throw new RequestError(409, 'The caller did not wait for the approval.');
    }
    // A slow body may have outlasted the caller's rights.
    this.authorise(name, call.caller);
    const handler = this.#handlers[name] as (input: unknown, call: Call) => Result<N> | Promise<Result<N>>;
    const use = reachedBy(this.#services, name, call.caller, input);
    if (use)
      return withConsent(this.#services, use, call.signal, (signal) => handler(input, { ...call, signal }));
    if (call.caller.kind !== 'device') return handler(input, call);
    return whileAllowed(
      this.#services.changed,
      call.signal,
      () => this.#refusal(name, call.caller),
      (signal) => handler(input, { ...call, signal }),
    );
  }

  authorise(name: OperationName, caller: Caller): void {
    const refusal = this.#refusal(name, caller);
    if (refusal) throw refusal;
  }

  #refusal(name: OperationName, caller: Caller): Error | undefined {
    const declaration: Declaration = operations[name];
    return this.#services.access.refusal(caller, declaration.also);
  }
}
