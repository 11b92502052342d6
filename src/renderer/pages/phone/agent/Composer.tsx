// Writing to a pane's agent from a phone: text and photos, the queue, and the button that interrupts.
import { ImagePlus, Square } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import type { ConversationState, Message } from '@shared/transcript';
import type { WatchedPane } from '@shared/viewer';
import { Unconfirmed } from '../../../client/unconfirmed';
import { Queue } from '../../../features/conversation/composer/Queue';
import { TileList } from '../../../transcript/attachments/TileList';
import { Alert } from '../../../ui/Alert';
import { ask, attempt, tell } from '../ask';
import { showPart } from '../route';
import { MessageField } from './MessageField';
import { outboxOf } from './outbox';
import { trayOf } from './tray';
import { useTiles } from './use-tiles';

export function Composer({
  pane,
  conversation,
}: {
  pane: WatchedPane;
  conversation: ConversationState;
}): ReactNode {
  const { id } = pane;
  const [outbox, tray] = [outboxOf(id), trayOf(id)];
  const { tiles, refusal, holding } = useStore(tray.store);
  const maybeSecret = useStore(outbox.store, (state) => state.maybeSecret);
  const [tileActions, preview] = useTiles();
  const chooser = useRef<HTMLInputElement>(null);
  const prompted = Boolean(pane.sharing?.secret);

  // The queue waits for a withdrawn message, until the box is emptied. A 404 means that it had stopped waiting.
  useEffect(
    () =>
      outbox.store.subscribe(({ editing }, { editing: message_id, sending }) => {
        if (message_id === undefined || editing !== undefined || sending) return;
        ask('conversation.withdraw', { id, message_id }).catch((error: unknown) => {
          if (error instanceof Unconfirmed) tell('Tandem did not answer, so the queue may still be waiting.');
        });
      }),
    [outbox, id],
  );

  const send = async (): Promise<void> => {
    if (!(await tray.hold())) return;
    const unready = tray.tiles.find(({ state }) => state !== 'ready');
    if (unready)
      return outbox.store.setState({
        failure: `Nothing was sent, because ${unready.name} is not attached. Retry or remove it.`,
      });
    const keys = tray.tiles.map(({ key }) => key);
    if (await outbox.send((message) => ask('conversation.send', { id, ...message }, 'the message')))
      tray.clear(keys);
  };
  const withdraw = async (queued: Message): Promise<void> => {
    const hold = outbox.store.getState().editing === undefined;
    const asked = ask('conversation.withdraw', { id, message_id: queued.message_id, hold });
    const { text, attachments = [] } = await asked.catch((error: unknown) => {
      if (!(error instanceof Unconfirmed)) throw error;
      // If only the reply was lost, this page has the last copy.
      tell('Tandem did not answer. The message is in the box, but may still be queued too.');
      return queued;
    });
    outbox.write([text, outbox.store.getState().text].filter(Boolean).join('\n\n'));
    outbox.store.setState(({ editing = queued.message_id }) => ({ editing }));
    await tray.restore(attachments);
  };

  return (
    <div className="phone-composer">
      <Queue
        conversation={conversation}
        onWithdraw={(message) => void attempt(withdraw(message))}
        onSendNow={() => void attempt(ask('conversation.retry', { id }))}
      />
      {(prompted || maybeSecret) && (
        <div className="phone-note" data-warning>
          <p role="alert">
            {maybeSecret
              ? 'This may hold a password. Sending it gives it to the agent.'
              : 'The shared shell is asking for a password. What you type here goes to the agent.'}
          </p>
          {prompted && (
            <button className="button" onClick={() => showPart(id, 'drawer')}>
              Go to the prompt
            </button>
          )}
        </div>
      )}
      {tiles.length > 0 && (
        <TileList
          actions={tileActions}
          tiles={tiles}
          onRemove={(key) => tray.remove([key])}
          onRetry={(key) => tray.retry(key)}
        />
      )}
      <Alert text={refusal} />
      {holding && (
        <div className="phone-note">
          <output>Sending as soon as the photos are ready…</output>
          <button className="button" onClick={() => tray.release()}>
            Don’t send
          </button>
        </div>
      )}
      <MessageField
        outbox={outbox}
        label="Message"
        placeholder={conversation.working ? 'Queue a message' : `Message ${conversation.provider_name}`}
        prompted={prompted}
        laden={tiles.length > 0}
        onSend={() => void send()}
        before={
          <button className="button" aria-label="Attach photos" onClick={() => chooser.current?.click()}>
            <ImagePlus />
          </button>
        }
        after={
          conversation.working && (
            <button
              className="button"
              aria-label="Interrupt"
              onClick={() => void attempt(ask('conversation.interrupt', { id }))}
            >
              <Square fill="currentColor" className="phone-stop" />
            </button>
          )
        }
      />
      <input
        ref={chooser}
        hidden
        type="file"
        accept="image/*"
        multiple
        onChange={({ target }) => {
          void tray.add([...(target.files ?? [])]);
          // Otherwise the same photo could not be chosen again.
          target.value = '';
        }}
      />
      {preview}
    </div>
  );
}
