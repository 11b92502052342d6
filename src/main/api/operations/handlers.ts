// Every operation's handler. An operation that is declared and has none does not compile.
import type { ChannelServices } from '../channel/channel';
import type { Controls, Services } from '../services';
import { agentHandlers } from './agents';
import { appHandlers } from './app';
import { approvalHandlers } from './approvals';
import { attachmentHandlers } from './attachments';
import { channelHandlers } from './channel';
import { connectHandlers } from './connect';
import { connectionHandlers } from './connections';
import { conversationHandlers } from './conversation';
import { deviceHandlers } from './devices';
import type { Dispatcher } from './dispatcher';
import { extensionHandlers } from './extensions';
import type { Handlers } from './handler';
import { historyHandlers } from './history';
import { inboxHandlers } from './inbox';
import { jobHandlers } from './jobs';
import { landingHandlers } from './landing';
import { lifecycleHandlers } from './lifecycle';
import { machineHandlers } from './machines';
import { panelHandlers } from './panels';
import { paneHandlers } from './panes';
import { projectHandlers } from './projects';
import { ptyshellHandlers } from './ptyshell';
import { requestHandlers } from './requests';
import { reviewHandlers } from './review';
import { searchHandlers } from './search';
import { settingsHandlers } from './settings';
import { shellHandlers } from './shells';
import { subagentHandlers } from './subagents';
import { teamworkHandlers } from './teamwork';
import { terminalHandlers } from './terminal';
import { voiceHandlers } from './voice';
import { webhookHandlers } from './webhook';
import { workspaceHandlers } from './workspaces';
import { worktreeHandlers } from './worktrees';

export function allHandlers(
  services: ChannelServices & Controls & Services,
  dispatcher: Dispatcher,
): Handlers {
  return {
    ...paneHandlers(services),
    ...lifecycleHandlers(services),
    ...shellHandlers(services),
    ...ptyshellHandlers(services),
    ...teamworkHandlers(services),
    ...approvalHandlers(services),
    ...inboxHandlers(services),
    ...historyHandlers(services),
    ...searchHandlers(services),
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
    ...projectHandlers(services),
    ...reviewHandlers(services),
    ...landingHandlers(services),
    ...requestHandlers(services, (name, call, input) => dispatcher.dispatch(name, call, () => input)),
    ...connectHandlers(services),
    ...connectionHandlers(services),
    ...machineHandlers(services),
    ...deviceHandlers(services),
    ...terminalHandlers(services),
    ...settingsHandlers(services),
    ...channelHandlers(services, (name, call, input) => dispatcher.dispatch(name, call, () => input)),
    ...appHandlers(services),
  };
}
