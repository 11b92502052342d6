// What decided the status of each agent that runs in a terminal. An agent may be the reader, so no title is given.
import type { PaneSummary, StatusBasis } from '@shared/api/panes';
import { providerName } from '@shared/providers';
import { call, type Endpoint } from '../client/instance';
import { shortId } from '../client/naming';
import { type Finding, ok } from './finding';

const SOURCES: Record<StatusBasis['source'], string> = {
  report: 'by its own report',
  rule: 'by the rule',
  no_rule: 'since none of its rules matches',
  notification: 'by a notification',
  bell: 'by the bell',
  command: "by a command's end",
};

function findingOf({ block_id, typed_agent, provider, status, decided_by }: PaneSummary): Finding {
  const agent = typed_agent ?? provider;
  const why = decided_by
    ? [SOURCES[decided_by.source], decided_by.rule && JSON.stringify(decided_by.rule)]
        .filter(Boolean)
        .join(' ')
    : 'and nothing in its terminal has decided that';
  const who = agent ? providerName(agent) : 'The program';
  return ok(`${who} in pane ${shortId(block_id)} is ${status}, ${why}`);
}

export async function checkStatuses(owner: Endpoint | undefined): Promise<Finding[]> {
  const panes = owner ? (await call(owner, 'panes.list', {})).panes : [];
  return panes
    .filter(
      (pane) =>
        pane.view === 'term' && !pane.private && (pane.typed_agent ?? pane.provider ?? pane.decided_by?.rule),
    )
    .map(findingOf);
}
