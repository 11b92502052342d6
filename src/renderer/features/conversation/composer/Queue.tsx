// The messages that wait for the turn to end, or for the person.
import './composer.css';
import { Clock, Paperclip } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { displayName } from '@shared/attachment-names';
import type { AttachmentRef } from '@shared/attachments';
import type { ConversationState, Message } from '@shared/transcript';

/** More than a row or its tooltip shows. A message can be a million characters. */
const PREVIEW_CHARS = 500;

interface Props {
  conversation: ConversationState;
  onWithdraw: (message: Message) => void;
  onSendNow: () => void;
}

function Files({ attachments }: { attachments: AttachmentRef[] }): ReactNode {
  const names = attachments.map(({ name }, index) => `${index + 1}. ${displayName(name)}`);
  return (
    <span className="queue-files" title={names.join('\n')}>
      <Paperclip aria-hidden />
      <span className="clip">
        {names.length > 1 && `${names.length} files: `}
        {names.join(', ')}
      </span>
    </span>
  );
}

export function Queue({ conversation, onWithdraw, onSendNow }: Props): ReactNode {
  const { queue, queue_held, working, waiting } = conversation;
  const id = useId();
  if (queue.length === 0) return null;
  const until = waiting
    ? 'for when its worktree is ready'
    : working
      ? 'for when this turn ends'
      : 'waiting for you';
  return (
    <div className="queue" data-waiting={!(working || waiting) || undefined}>
      <div className="queue-heading">
        <Clock />
        <output className="clip">
          {queue.length} queued · {queue_held ? 'waiting for the withdrawn message' : until}
        </output>
        {!working && !waiting && (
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
        {queue.map((message, index) => (
          <li key={message.message_id}>
            <span id={`${id}-${index}`} className="queue-message">
              {message.text.trim() !== '' && (
                <span className="clip" title={message.text.slice(0, PREVIEW_CHARS)}>
                  {message.text.slice(0, PREVIEW_CHARS)}
                </span>
              )}
              {message.attachments?.[0] && <Files attachments={message.attachments} />}
            </span>
            <button
              className="composer-quiet"
              aria-describedby={`${id}-${index}`}
              onClick={() => onWithdraw(message)}
            >
              Withdraw
            </button>
          </li>
        ))}
      </ol>
    </div>
  );
}
