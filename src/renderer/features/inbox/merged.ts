// Every machine's events as one inbox. Ids repeat across machines, so each is replaced by its workbench's key for it.
import type { Approval } from '@shared/api/approvals';
import type { InboxEvent } from '@shared/api/inbox';
import { machineName } from '@shared/api/machines';
import type { PaneId } from '@shared/ids';
import { panesIn } from '@shared/layout';
import type { MachineState } from '@shared/state';
import type { Workbench } from '../../workbench/workbench';
import type { InboxPane } from './InboxList';

export interface Merged {
  events: InboxEvent[];
  workspaces: { name: string; panes: InboxPane[] }[];
  /** Where each key leads. A question about connecting leads to a machine, and to no pane. */
  origins: Map<PaneId, { workbench: Workbench; pane?: PaneId }>;
}

/** A question about connecting is listed as if its machine were a pane. */
function questionsOf(machine: MachineState, id: PaneId): { pane: InboxPane; events: InboxEvent[] } {
  const { approvals } = machine;
  const eventOf = ({ id: approval, summary, asked_ms }: Approval): InboxEvent => ({
    id: approval,
    approval_id: approval,
    block_id: id,
    message: summary,
    at_ms: asked_ms,
    source: 'pane',
    status: 'needs_input',
    read: false,
    waiting: true,
  });
  const pane: InboxPane = {
    id,
    approvals,
    title: machineName(machine),
    status: 'needs_input',
    statusSinceMs: 0,
    provider: null,
    typedAgent: null,
    statusMessage: null,
    finished: null,
    interrupted: false,
  };
  return { pane, events: approvals.map(eventOf) };
}

export function mergeInboxes(workbenches: readonly Workbench[]): Merged {
  const merged: Merged = { events: [], workspaces: [], origins: new Map() };
  for (const workbench of workbenches) {
    const { app, machine } = workbench.state;
    for (const event of app.inbox)
      merged.events.push({
        ...event,
        id: workbench.keyOf(event.id),
        block_id: workbench.keyOf(event.block_id),
      });
    for (const workspace of app.workspaces) {
      const panes = panesIn(workspace).flatMap((id) => app.panes[id] ?? []);
      for (const { id } of panes) merged.origins.set(workbench.keyOf(id), { workbench, pane: id });
      merged.workspaces.push({
        name: machine ? `${workspace.name} on ${machineName(machine)}` : workspace.name,
        panes: panes.map((pane) => ({ ...pane, id: workbench.keyOf(pane.id) })),
      });
    }
    if (!machine?.approvals.length) continue;
    const { pane, events } = questionsOf(machine, machine.id as string as PaneId);
    merged.origins.set(pane.id, { workbench });
    merged.workspaces.push({ name: '', panes: [pane] });
    merged.events.push(...events);
  }
  if (workbenches.length > 1) merged.events.sort((a, b) => b.at_ms - a.at_ms);
  return merged;
}
