// One subagent's steps, and the box for writing to it.
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { useStore } from 'zustand';
import type { SubagentSummary } from '@shared/api/subagents';
import { messageOf } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import type { WatchedPane } from '@shared/viewer';
import { ConversationCopy, withLastPage } from '../../../transcript/feed';
import { revealed } from '../../../transcript/text/plain';
import { Alert } from '../../../ui/Alert';
import { ask } from '../ask';
import { useCanType } from '../connection';
import { Log } from './Log';
import { MessageField } from './MessageField';
import { outboxOf } from './outbox';

/** The end is fetched whole at each change, so it is a few screens and no more. */
const LAST_STEPS = 30;
/** Between tries, after a failure. */
const RETRY_MS = 3000;

/** One request at a time, until the steps are those of `revision`. */
function useSteps(
  pane: PaneId,
  { id: agent, revision }: SubagentSummary,
): [ConversationCopy, string | undefined] {
  const [copy] = useState(
    () => new ConversationCopy((before) => ask('subagents.steps', { pane, agent, before })),
  );
  const [read, setRead] = useState<{ revision?: number; failure?: string }>({});
  const asking = useRef(false);
  const refresh = useEffectEvent(async (): Promise<void> => {
    if (asking.current) return;
    asking.current = true;
    try {
      const page = await ask('subagents.steps', { pane, agent, limit: LAST_STEPS });
      copy.store.setState((known) => withLastPage(known, page));
      setRead({ revision });
    } catch (error) {
      setRead({ failure: messageOf(error) });
    }
    asking.current = false;
  });
  useEffect(() => {
    if (read.revision === revision) return undefined;
    const timer = setTimeout(() => void refresh(), read.failure ? RETRY_MS : 0);
    return () => clearTimeout(timer);
  }, [read, revision]);
  return [copy, read.failure];
}

function Writing({ pane, subagent }: { pane: PaneId; subagent: SubagentSummary }): ReactNode {
  const { id: agent, label, takes_messages, why_no_messages } = subagent;
  const outbox = outboxOf(`${pane} ${agent}`);
  const unsent = useStore(outbox.store, ({ text }) => text !== '');
  return (
    <div className="phone-composer">
      {!takes_messages && <p className="muted">{why_no_messages}</p>}
      {(takes_messages || unsent) && (
        <MessageField
          outbox={outbox}
          label={`Message to ${label}`}
          placeholder="Message this subagent"
          onSend={() =>
            void outbox.send(({ text, message_id }) =>
              ask('subagents.input', { pane, agent, text, message_id }),
            )
          }
        />
      )}
    </div>
  );
}

export function Subagent({ pane, subagent }: { pane: WatchedPane; subagent: SubagentSummary }): ReactNode {
  const canType = useCanType();
  const [copy, failure] = useSteps(pane.id, subagent);
  const entries = useStore(copy.store, (state) => state.entries);
  const problem = failure
    ? `Its steps may be out of date. ${failure}`
    : subagent.error && `It failed: ${revealed(subagent.error)}`;
  return (
    <>
      <Log
        pane={pane}
        label={`Steps of ${subagent.label}`}
        entries={entries}
        working={subagent.state === 'working'}
        loadEarlier={() => copy.loadEarlier()}
      />
      <Alert className="phone-failure" text={problem} />
      {canType && <Writing pane={pane.id} subagent={subagent} />}
    </>
  );
}
