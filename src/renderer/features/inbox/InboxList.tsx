// The inbox's sections, for the window and the phone alike.
import './inbox.css';
import { partition } from 'es-toolkit';
import { type ReactNode, useState } from 'react';
import type { Approval } from '@shared/api/approvals';
import type { InboxEvent } from '@shared/api/inbox';
import type { PaneId } from '@shared/ids';
import { headlineOf, sortInbox } from '@shared/inbox';
import { namesOf } from '@shared/pane-words';
import type { WatchedPane } from '@shared/viewer';
import { Age } from '../../ui/Age';
import { Dot } from '../../ui/Dot';
import { PaneMark, Status } from '../../ui/Status';

export type InboxPane = Pick<
  WatchedPane,
  | 'id'
  | 'title'
  | 'provider'
  | 'typedAgent'
  | 'status'
  | 'statusSinceMs'
  | 'statusMessage'
  | 'finished'
  | 'interrupted'
  | 'approvals'
>;

export interface InboxActions {
  form(approval: Approval, pane: PaneId): ReactNode;
  goOn(panes: PaneId[]): void;
  markAllRead(): void;
}

interface Props {
  events: readonly InboxEvent[];
  workspaces: readonly { name: string; panes: readonly InboxPane[] }[];
  open: (pane: PaneId, source?: InboxEvent['source']) => void;
  /** Absent for a device that may only watch. */
  actions: InboxActions | undefined;
}

function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode[];
}): ReactNode {
  return (
    children.length > 0 && (
      <section className="inbox-section" aria-label={title}>
        <div className="inbox-heading">
          <h3>{title}</h3>
          {action}
        </div>
        <ul>{children}</ul>
      </section>
    )
  );
}

export function InboxList({ events, workspaces, open, actions }: Props): ReactNode {
  const panes = new Map(
    workspaces.flatMap(({ name, panes: its }) => its.map((pane) => [pane.id, { pane, name }])),
  );
  const interrupted = [...panes.values()].map(({ pane }) => pane).filter((pane) => pane.interrupted);
  // The question of an interrupted agent cannot be answered until it has gone on and asked again.
  const [waiting, past] = sortInbox(
    events.map((event) =>
      panes.get(event.block_id)?.pane.interrupted ? { ...event, waiting: false } : event,
    ),
  );
  // One form is open at a time, so that long ones cannot hide the list.
  const [chosen, choose] = useState<string>();
  const answerable = actions ? waiting.filter(({ approval_id }) => approval_id) : [];
  const answering = answerable.find(({ id }) => id === chosen) ?? answerable[0];
  const [failed, earlier] = partition(
    past,
    ({ status, source, read }) => status === 'failed' && source !== 'drawer' && !read,
  );
  const titleOf = (id: PaneId): ReactNode => {
    const { pane, name } = panes.get(id) ?? {};
    const { task, by } = pane ? namesOf(pane) : {};
    return (
      <span className="inbox-title">
        <span className="clip">{task}</span>
        <span className="clip muted">{[by, workspaces.length > 1 && name].filter(Boolean).join(' · ')}</span>
      </span>
    );
  };
  const button = (label: string, run: () => void, look = ''): ReactNode => (
    <button className={`button small ${look}`} onClick={run}>
      {label}
    </button>
  );
  const entry = (event: InboxEvent): ReactNode => {
    const approval = panes.get(event.block_id)?.pane.approvals.find(({ id }) => id === event.approval_id);
    const form = event === answering && approval && actions?.form(approval, event.block_id);
    const answered = event.status === 'needs_input' && !event.waiting;
    return (
      <li key={event.id} className="inbox-entry" data-unread={!event.read || undefined}>
        <button className="inbox-open" onClick={() => open(event.block_id, event.source)}>
          <Status status={answered ? 'idle' : event.status} />
          {titleOf(event.block_id)}
          {!event.read && !event.waiting && <Dot label="unread" />}
          <Age ms={event.at_ms} />
          {!form && (
            <span className="inbox-message two-lines">
              {answered && event.message ? `Asked: ${event.message}` : (event.message ?? headlineOf(event))}
            </span>
          )}
        </button>
        {form || (answerable.includes(event) && button('Answer', () => choose(event.id)))}
      </li>
    );
  };
  const markAll =
    actions &&
    past.some(({ read }) => !read) &&
    button('Mark all read', () => actions.markAllRead(), 'quiet');

  if (events.length + interrupted.length === 0)
    return (
      <div className="empty">
        <h2>Nothing has happened yet</h2>
        <p>Start an agent. Its questions, finished turns and failures are listed here.</p>
      </div>
    );
  return (
    <>
      <Section title="Needs you">{waiting.map(entry)}</Section>
      <Section
        title="Interrupted"
        action={
          actions &&
          interrupted.length > 1 &&
          button('Continue All', () => actions.goOn(interrupted.map(({ id }) => id)), 'primary')
        }
      >
        {interrupted.map((pane) => (
          <li key={pane.id} className="inbox-entry">
            <button className="inbox-open" onClick={() => open(pane.id)}>
              <PaneMark pane={pane} />
              {titleOf(pane.id)}
              <Age ms={pane.statusSinceMs} />
              {pane.statusMessage && (
                <span className="inbox-message two-lines">It was asking: {pane.statusMessage}</span>
              )}
            </button>
            {actions && button('Continue', () => actions.goOn([pane.id]))}
          </li>
        ))}
      </Section>
      <Section title="Failed" action={markAll}>
        {failed.map(entry)}
      </Section>
      <Section title="Earlier" action={failed.length === 0 && markAll}>
        {earlier.map(entry)}
      </Section>
    </>
  );
}
