// The owner's commands, typed in a pane. Whatever is in a pane may be an agent, so the person is asked each time.
import { type CallName, operations, type ParsedInput } from '@shared/api';
import type { Askable } from '@shared/api/approvals';
import { RequestError } from '@shared/errors';
import { quote } from '@shared/wording';
import type { Uses } from '../services';
import { directoryField, parseInput } from './fields';
import type { Call, Handlers } from './handler';

type Wordings = { [Name in Askable]: (input: ParsedInput<Name>) => string | Promise<string> };

const SET_UP = {
  run: 'run the set-up of',
  stop: 'stop the set-up of',
  skip: 'start the agents without the set-up of',
};

export function requestHandlers(
  {
    approvals,
    discards,
    panes,
    system,
    worktreeRecords,
  }: Uses<'approvals' | 'discards' | 'panes' | 'system' | 'worktreeRecords'>,
  dispatch: (name: CallName, call: Call, input: Record<string, unknown>) => Promise<unknown>,
): Handlers<'approvals.request'> {
  const worktree = (id: string): string => {
    const discarded = worktreeRecords.discarded.find((other) => other.id === id);
    return discarded
      ? `the discarded worktree ${discarded.path}`
      : `the worktree ${worktreeRecords.get(id).path}`;
  };
  const wordings: Wordings = {
    'checks.output': ({ id, name }) => `read the check ${quote(name)} of ${worktree(id)}`,
    'checks.run': ({ id }) => `run the checks of ${worktree(id)}`,
    'worktrees.land': ({ id, how, message, uncommitted }) =>
      `${uncommitted === 'commit' ? 'commit everything in, and ' : ''}${how} ${worktree(id)} into its base${message ? `, with the message ${JSON.stringify(message)}` : ''}`,
    'worktrees.pullRequest': ({ id, title, body }) =>
      `push ${worktree(id)} and open a pull request in your name${title || body ? `: ${JSON.stringify([title, body].filter(Boolean).join('\n'))}` : ''}`,
    'worktrees.discard': async ({ id }) =>
      [`discard ${worktree(id)}, and close its panes.`, ...(await discards.notKept(worktreeRecords.get(id)))]
        .join(' ')
        .replace(/\.$/, ''),
    'worktrees.restore': ({ id }) => `restore ${worktree(id)}`,
    'projects.open': ({ folder }) => `open ${directoryField(system, 'folder', folder)} as a workspace`,
    'worktrees.list': () => 'list all worktrees',
    'worktrees.remove': ({ id, ignored = [] }) =>
      `remove ${worktree(id)}${ignored.length > 0 ? `, with these ignored files: ${ignored.join(', ')}` : ''}`,
    'worktrees.service': ({ id, name, action }) => `${action} the service ${quote(name)} of ${worktree(id)}`,
    'worktrees.serviceOutput': ({ id, name }) => `read the service ${quote(name)} of ${worktree(id)}`,
    'worktrees.setUpOutput': ({ id }) => `read the set-up of ${worktree(id)}`,
    'worktrees.setUp': ({ id, action }) => `${SET_UP[action]} ${worktree(id)}`,
  };

  return {
    async 'approvals.request'({ operation, input }, call) {
      const wish = await (wordings[operation] as (parsed: unknown) => string | Promise<string>)(
        parseInput(operations[operation].input, input),
      );
      if (call.caller.kind === 'agent') {
        const question = {
          kind: 'confirm',
          summary: 'Allow this tandem command?',
          detail: `Something in this pane asks to ${wish}.`,
        } as const;
        const verdict = await approvals.ask(panes.get(call.caller.pane), question, call.signal);
        if (!verdict?.allow)
          throw new RequestError(
            403,
            ['The person did not allow that.', ...(verdict?.answers ?? [])].join(' '),
          );
      }
      return { answer: await dispatch(operation, { ...call, caller: { kind: 'owner' } }, input) };
    },
  };
}
