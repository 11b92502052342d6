// The messages that wait for the turn to end, or for the person.
import { Clock } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import type { ConversationState } from '@shared/transcript';

/** More than a row or its tooltip shows. A message can be a million characters. */
const PREVIEW_CHARS = 500;

interface Props {
  conversation: ConversationState;
  onWithdraw: (message_id: string) => void;
  onSendNow: () => void;
}

export function Queue({ conversation: { queue, working }, onWithdraw, onSendNow }: Props): ReactNode {
  const id = useId();
  if (queue.length === 0) return null;
  return (
    <div className="queue" data-waiting={!working || undefined}>
      <div className="queue-heading">
        <Clock />
        <output className="clip">
          {queue.length} queued · {working ? 'for when this turn ends' : 'waiting for you'}
        </output>
        {!working && (
          <button
            className="button small"
            title="If the last message went unanswered, it is sent again first"
            onClick={onSendNow}
          >
            Send now
          </button>
        )}
      </div>
      <ol aria-label="Queue">
        {queue.map(({ message_id, text }, index) => (
          <li key={message_id}>
            <span id={`${id}-${index}`} className="clip" title={text.slice(0, PREVIEW_CHARS)}>
              {text.slice(0, PREVIEW_CHARS)}
            </span>
            <button
              className="composer-quiet"
              aria-describedby={`${id}-${index}`}
              onClick={() => onWithdraw(message_id)}
            >
              Withdraw
            </button>
          </li>
        ))}
      </ol>
    </div>
  );
}
