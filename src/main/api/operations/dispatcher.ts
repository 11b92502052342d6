// The one way into an operation, for every transport: check the caller, check the input, run the handler.
import { type OperationName, operations } from '@shared/api';
import { type Declaration, Nothing } from '@shared/api/declare';
import type { Caller } from '../../access/credentials';
import type { Uses } from '../services';
import { holdToConsent, reachedBy, requireWaiting } from './consent';
import { parseInput } from './fields';
import type { Call, Dispatched, Handlers, Result } from './handler';

type DispatcherServices = Uses<
  'access' | 'consent' | 'jobs' | 'managers' | 'panes' | 'restoring' | 'rights' | 'teamwork'
>;
type Fields = Record<string, unknown>;
type Agent = Extract<Caller, { kind: 'agent' }>;

/** These wait on a process of the caller's own pane. Closing the pane ends that, and the answer says how it ended. */
const ENDS_WITH_PANE = /^(ptyshell|jobs)\./;

/** These make do with what is stored, and are called for many panes in a row. */
const NEEDS_NO_SHELL: readonly OperationName[] = ['search.run', 'panes.close'];

export class Dispatcher {
  readonly #handlers: Partial<Handlers> = {};

  constructor(private readonly services: DispatcherServices) {}

  /** Handlers come after the dispatcher, because some of them make calls of their own. */
  register(handlers: Handlers): void {
    Object.assign(this.#handlers, handlers);
  }

  /**
   * `readFields` runs only for a caller that is allowed, so a stranger's body is never read. The call ends as soon as
   * its caller loses the operation or anything that the handler reached. A stream comes with the permit that says when.
   */
  async dispatch<N extends OperationName>(
    name: N,
    call: Call,
    readFields: () => Fields | Promise<Fields>,
  ): Promise<Dispatched<N>> {
    const { access, managers, panes, rights } = this.services;
    const own = call.caller.kind === 'agent' ? panes.find(call.caller.pane) : undefined;
    if (own?.record.manager) await managers.look(own);
    const { input: schema, also, output }: Declaration = operations[name];
    access.require(call.caller, also);
    const fields = readFields();
    // Fields that are at hand are not awaited, or the keys behind a page's call would overtake it.
    const input = parseInput(schema, fields instanceof Promise ? await fields : fields);
    const permit = rights.permit();
    const caller: Caller = { ...call.caller, permit };
    // Again, since a slow body may have outlasted the caller's rights.
    access.require(caller, also);
    if (!NEEDS_NO_SHELL.includes(name)) this.#startNamed(caller, input);
    if (caller.kind === 'agent') await this.#admitAgent(name, { ...call, caller }, input);
    const handler = this.#handlers[name] as (input: unknown, call: Call) => Result<N> | Promise<Result<N>>;
    try {
      const result = await (caller.kind === 'owner'
        ? handler(input, call)
        : permit.hold(call.signal, (signal) => handler(input, { ...call, caller, signal })));
      if (typeof output === 'string') Object.assign(result as object, { permit });
      return (output === Nothing ? {} : result) as Dispatched<N>;
    } finally {
      // A page's stream keeps its caller, and must not end with each pane that it shows later.
      caller.permit = undefined;
    }
  }

  /** A restored pane gets its shell before any call that names it, so no handler has to know that it had none. */
  #startNamed(caller: Caller, input: unknown): void {
    const { access, restoring } = this.services;
    for (const pane of restoring.among(Object.values(input as Fields)))
      if (caller.kind !== 'anonymous' && access.sees(caller, pane)) restoring.start(pane.id);
  }

  /** Asks the person for whatever the agent needs and has not been allowed yet. */
  async #admitAgent(name: OperationName, call: Call & { caller: Agent }, input: unknown): Promise<void> {
    const { access, consent, teamwork } = this.services;
    const { also }: Declaration = operations[name];
    if (also?.includes('teammate') && !access.manages(call.caller)) {
      await teamwork.admit(call.caller.pane);
      requireWaiting(call);
    }
    if (!ENDS_WITH_PANE.test(name)) access.requireOwnPane(call.caller);
    const use = reachedBy(this.services, name, call.caller, input);
    if (use) await holdToConsent(consent, call, use);
  }
}
