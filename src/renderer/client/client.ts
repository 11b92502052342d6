// What the workspace needs from the services, whatever carries it.
import type { CallName, Input, Output } from '@shared/api';
import type { Attachment, AttachmentForm } from '@shared/attachments';
import type { DesktopActions, DesktopMessage, DiskFile } from '@shared/bridge';
import type { DownMessage, UpMessage } from '@shared/channel';
import type { Link } from '@shared/client/link';
import { Signal } from '@shared/signal';

export interface Client {
  /** Rejects as `Link.call` does. By the time it resolves, the state shows its effect. */
  call<N extends CallName>(operation: N, input: Input<N>): Promise<Output<N>>;
  /** Messages arrive in the order sent. */
  send(message: UpMessage): void;
  readonly messages: Signal<DownMessage | DesktopMessage>;
  /** `progress` is told how many bytes have been stored. Decoding follows the last of them. */
  upload(file: File | DiskFile, progress: (bytes: number) => void, signal?: AbortSignal): Promise<Attachment>;
  readAttachment(id: string, form: AttachmentForm, signal: AbortSignal): Promise<Response>;
  /** Where a dropped file is on the services' disk. Empty if it is not there. */
  pathOf(file: File): string;
  desktop<A extends keyof DesktopActions>(
    action: A,
    ...args: Parameters<DesktopActions[A]>
  ): Promise<Awaited<ReturnType<DesktopActions[A]>>>;
}

/** The window and a browser share the link, and differ in how they reach files and the desktop. */
export function clientOf(link: Link, local: Omit<Client, 'call' | 'send' | 'messages'>): Client {
  const messages: Client['messages'] = new Signal();
  link.messages.on((message) => messages.emit(message));
  // The history may have changed during a break.
  link.opened.on(() => messages.emit({ type: 'history' }));
  return {
    ...local,
    messages,
    call: (operation, input) => link.call(operation, input),
    send: (message) => link.send(message),
  };
}
