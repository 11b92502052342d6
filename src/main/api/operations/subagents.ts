import type { subagentOperations } from '@shared/api/subagents';
import type { PaneId } from '@shared/ids';
import { actorOf, type Caller } from '../../access/credentials';
import type { Subagent } from '../../agents/subagents/subagent';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function subagentHandlers({
  access,
  subagents,
}: Uses<'access' | 'subagents'>): Handlers<keyof typeof subagentOperations> {
  const find = (caller: Caller, pane: PaneId, agent: string): Subagent =>
    subagents.find(access.pane(caller, pane), agent);
  return {
    'subagents.list': ({ pane }, { caller }) => ({
      subagents: subagents.summaries(access.pane(caller, pane)),
    }),
    'subagents.steps': ({ pane, agent, ...page }, { caller }) => find(caller, pane, agent).steps.page(page),
    'subagents.input': ({ pane, agent, text, message_id }, { caller }) =>
      find(caller, pane, agent).send(text.toWellFormed(), actorOf(caller), message_id),
    'subagents.stop': ({ pane, agent }, { caller }) => find(caller, pane, agent).stop(),
  };
}
