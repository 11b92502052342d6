// Every operation, declared once. HTTP routes, IPC calls, access checks and the OpenAPI document all come from here.
import type { z } from 'zod';
import { agentOperations } from './agents';
import { appOperations } from './app';
import { approvalOperations } from './approvals';
import { attachmentOperations } from './attachments';
import { channelOperations } from './channel';
import { commandOperations } from './commands';
import { connectOperations } from './connect';
import { connectionOperations } from './connections';
import { conversationOperations } from './conversation';
import { deviceOperations } from './devices';
import { extensionOperations } from './extensions';
import { historyOperations } from './history';
import { inboxOperations } from './inbox';
import { jobOperations } from './jobs';
import { landingOperations } from './landing';
import { lifecycleOperations } from './lifecycle';
import { machineOperations } from './machines';
import { panelOperations } from './panels';
import { paneOperations } from './panes';
import { projectOperations } from './projects';
import { ptyshellOperations } from './ptyshell';
import { reviewOperations } from './review';
import { searchOperations } from './search';
import { settingsOperations } from './settings';
import { shellOperations } from './shells';
import { subagentOperations } from './subagents';
import { teamworkOperations } from './teamwork';
import { terminalOperations } from './terminal';
import { toolInstanceOperations } from './tool-instances';
import { voiceOperations } from './voice';
import { webhookOperations } from './webhook';
import { workspaceOperations } from './workspaces';
import { worktreeOperations } from './worktrees';

export const operations = {
  ...paneOperations,
  ...lifecycleOperations,
  ...shellOperations,
  ...ptyshellOperations,
  ...commandOperations,
  ...teamworkOperations,
  ...approvalOperations,
  ...inboxOperations,
  ...historyOperations,
  ...searchOperations,
  ...workspaceOperations,
  ...agentOperations,
  ...conversationOperations,
  ...attachmentOperations,
  ...jobOperations,
  ...subagentOperations,
  ...panelOperations,
  ...extensionOperations,
  ...voiceOperations,
  ...webhookOperations,
  ...worktreeOperations,
  ...projectOperations,
  ...reviewOperations,
  ...landingOperations,
  ...connectOperations,
  ...connectionOperations,
  ...machineOperations,
  ...toolInstanceOperations,
  ...deviceOperations,
  ...terminalOperations,
  ...settingsOperations,
  ...channelOperations,
  ...appOperations,
};

type Operations = typeof operations;
export type OperationName = keyof Operations;
/** The operations that give one answer, as opposed to a feed or a file. */
export type CallName = {
  [N in OperationName]: Operations[N]['output'] extends string ? never : N;
}[OperationName];

export type Input<N extends OperationName> = z.input<Operations[N]['input']>;
export type ParsedInput<N extends OperationName> = z.output<Operations[N]['input']>;
export type Output<N extends CallName> = z.output<Operations[N]['output']>;

export const operationNames = Object.keys(operations) as OperationName[];

export function routeOf(name: OperationName): { method: string; path: string } {
  const [method = '', path = ''] = operations[name].route.split(' ');
  return { method, path };
}
