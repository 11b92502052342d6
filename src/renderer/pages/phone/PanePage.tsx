// One pane: its terminal or conversation, its drawer, and its jobs and subagents. Each part is fetched when first shown.
import { lazy, type ReactNode, useEffect, useState } from 'react';
import { namesOf } from '@shared/pane-words';
import type { WatchedPane } from '@shared/viewer';
import { ConversationFeed } from '../../transcript/feed';
import { PaneMark, Status } from '../../ui/Status';
import { read } from './ask';
import { Bar } from './Bar';
import { link } from './connection';
import { Fetched } from './Fetched';
import { Need } from './Need';
import { drawerNeedsYou, type Part, showPart } from './route';

const ShellView = lazy(async () => ({ default: (await import('./ShellView')).ShellView }));
const AgentPage = lazy(async () => ({ default: (await import('./agent/AgentPage')).AgentPage }));
const Approvals = lazy(async () => ({ default: (await import('./agent/Approvals')).Approvals }));
const ReviewPage = lazy(async () => ({ default: (await import('./ReviewPage')).ReviewPage }));
const Extras = lazy(async () => ({ default: (await import('./agent/Extras')).Extras }));

function partsOf(pane: WatchedPane): Map<Part, string> {
  const parts = new Map<Part, string>([['main', pane.view === 'agent' ? 'Conversation' : 'Terminal']]);
  if (pane.sharedShell) parts.set('drawer', 'Shared shell');
  if (pane.branch !== null) parts.set('review', 'Changes');
  if (pane.subagents.length > 0) parts.set('extras', pane.jobs.length > 0 ? 'Jobs, subagents' : 'Subagents');
  else if (pane.jobs.length + pane.statuses.length > 0) parts.set('extras', 'Jobs');
  return parts;
}

function Content({ pane, part, feed }: { pane: WatchedPane; part: Part; feed: ConversationFeed }): ReactNode {
  if (part === 'review') return <ReviewPage pane={pane} />;
  if (part === 'extras') return <Extras pane={pane} />;
  if (part === 'main' && pane.waiting)
    return (
      <div className="empty">
        <h2>It has not started yet</h2>
        <p>{pane.statusMessage}</p>
        {pane.status === 'failed' && <p>Its message is kept. The desktop has Run Again and Start Anyway.</p>}
      </div>
    );
  if (part === 'main' && pane.view === 'agent') return <AgentPage pane={pane} feed={feed} />;
  const shell = part === 'drawer' ? pane.sharedShell : pane.shell;
  return shell && <ShellView key={shell.id} pane={pane} shell={shell} />;
}

export function PanePage({ pane, part: asked }: { pane: WatchedPane; part: Part | undefined }): ReactNode {
  const parts = partsOf(pane);
  const [first] = useState<Part>(drawerNeedsYou(pane) ? 'drawer' : 'main');
  const part = parts.has(asked ?? first) ? (asked ?? first) : 'main';
  const [feed] = useState(
    () =>
      new ConversationFeed(
        { call: read, send: (message) => link.send(message), messages: link.messages },
        pane.id,
      ),
  );
  // A terminal pane is followed too, so that Tandem looks out for password prompts in it.
  useEffect(() => feed.follow(), [feed]);
  return (
    <>
      <Bar title={namesOf(pane).task} back>
        {(pane.status !== 'idle' || pane.interrupted) && <PaneMark pane={pane} worded />}
      </Bar>
      <main className="phone-page">
        <Need pane={pane} part={part} />
        <Fetched>{pane.approvals.length > 0 && <Approvals pane={pane} />}</Fetched>
        <Fetched key={part}>
          <Content pane={pane} part={part} feed={feed} />
        </Fetched>
      </main>
      {parts.size > 1 && (
        <nav className="phone-tabs" aria-label="Parts of this pane">
          {[...parts].map(([each, name]) => (
            <button key={each} aria-current={each === part} onClick={() => showPart(pane.id, each)}>
              {name}
              {each === 'drawer' && drawerNeedsYou(pane) && <Status status="needs_input" />}
            </button>
          ))}
        </nav>
      )}
    </>
  );
}
