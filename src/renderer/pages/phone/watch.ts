// Draws a shell's output in a terminal, resuming from the last byte after each break in the connection.
import type { Terminal } from '@xterm/xterm';
import type { ShellId } from '@shared/ids';
import type { Unsubscribe } from '@shared/signal';
import { paint } from '../../terminal/xterm';
import { link, REFUSED_RETRY_MS, useConnection } from './connection';

let lastView = 0;

/** It asks again for a feed that is cut off, since it is the state that says when a shell may no longer be seen. */
export function watch(shell: ShellId, terminal: Terminal): Unsubscribe {
  let view = 0;
  let from: number | undefined;
  let retry: number | undefined;
  const start = (): void => {
    clearTimeout(retry);
    view = ++lastView;
    link.send({ type: 'watch', view, shell, from });
  };
  const stopOpenings = link.opened.on(start);
  const stopMessages = link.messages.on((message) => {
    if (!('view' in message) || message.view !== view) return;
    if (message.type === 'watching') {
      useConnection.setState({ feedDown: message.live ? undefined : { refusal: message.refusal } });
      if (!message.live) retry = window.setTimeout(start, REFUSED_RETRY_MS);
    } else if (message.type === 'feed') {
      const { event } = message;
      if (event.type === 'snapshot') from = event.next_offset;
      if (event.type === 'append') from = event.offset + event.data.length;
      // The screen is final, so the end of its feed is no loss.
      if (event.type === 'exit') stopListening();
      paint(terminal, event, (bytes) => link.send({ type: 'ack', view: message.view, bytes }));
    }
  });
  const stopListening = (): void => {
    stopOpenings();
    stopMessages();
  };
  useConnection.setState({ feedDown: {} });
  start();
  return () => {
    stopListening();
    clearTimeout(retry);
    link.send({ type: 'detach', view });
    useConnection.setState({ feedDown: undefined });
  };
}
