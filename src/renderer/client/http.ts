// The client for a workspace page in a browser.
import type { StreamMessage } from '@shared/api/channel';
import type { CallAnswer } from '@shared/bridge';
import type { FeedEvent } from '@shared/feed';
import { Signal } from '@shared/signal';
import { type Client, Unanswered, unwrap } from './client';
import { readAttachment, uploadFile } from './files';
import type { Link } from './link';

export const NOT_CONNECTED = 'That was not done, because Tandem cannot be reached.';
const TOO_MUCH: CallAnswer = { status: 413, error: 'That is more than a browser can send at once.' };

function decoded(event: Extract<StreamMessage, { type: 'feed' }>['event']): FeedEvent {
  if (!('data64' in event)) return event;
  const { data64, ...fields } = event;
  const text = atob(data64);
  const data = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) data[index] = text.charCodeAt(index);
  return { ...fields, data };
}

export function httpClient(link: Link, desktop: Client['desktop']): Client {
  const messages: Client['messages'] = new Signal();
  const waiting = new Map<number, (answer: CallAnswer | Promise<never>) => void>();
  let lastCall = 0;
  const settle = (id: number, answer: CallAnswer | Promise<never>): void => {
    waiting.get(id)?.(answer);
    waiting.delete(id);
  };
  link.forgotten.on(() => waiting.forEach((_, id) => settle(id, Promise.reject(new Unanswered()))));
  link.messages.on((message) => {
    if (message.type === 'open') {
      // It may have changed during the break.
      messages.emit({ type: 'history' });
    } else if (message.type === 'answer') {
      link.send({ type: 'answered', id: message.id });
      settle(message.id, message.answer);
    } else if (message.type === 'feed') messages.emit({ ...message, event: decoded(message.event) });
    else messages.emit(message);
  });
  return {
    messages,
    call: (operation, input) =>
      unwrap(
        new Promise((resolve, reject) => {
          // Keys wait for the connection, as they do in ssh. A click that took effect minutes later would be a surprise.
          if (link.state.getState().phase !== 'live') return reject(new Error(NOT_CONNECTED));
          const id = ++lastCall;
          waiting.set(id, resolve);
          if (!link.send({ type: 'call', id, operation, input })) settle(id, TOO_MUCH);
        }),
      ),
    send(message) {
      if (!link.send(message) && message.type === 'input')
        messages.emit({ type: 'refused', view: message.view, reason: 'input_full' });
    },
    upload: (file, progress, signal) =>
      file instanceof File
        ? uploadFile(file, progress, signal)
        : Promise.reject(new Error('A browser cannot read a file by its path.')),
    readAttachment,
    pathOf: () => '',
    desktop,
  };
}
