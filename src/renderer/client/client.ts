// What the workspace needs from the services, whatever carries it.
import type { CallName, Input, Output } from '@shared/api';
import type { Attachment, AttachmentForm } from '@shared/attachments';
import type { DesktopActions, DiskFile } from '@shared/bridge';
import type { DownMessage, UpMessage } from '@shared/channel';
import type { Link } from '@shared/client/link';
import type { MachineId } from '@shared/ids';
import { Signal } from '@shared/signal';

export interface Client {
  /** Which other machine it is for, if not this one. */
  readonly machine: MachineId | undefined;
  /** The services are on the computer that the page is on, so a file's path means the same to both. */
  readonly sharesDisk: boolean;
  /** Ends its link for good. */
  stop(): void;
  /** Rejects as `Link.call` does. By the time it resolves, the state shows its effect. */
  call<N extends CallName>(operation: N, input: Input<N>): Promise<Output<N>>;
  /** Messages arrive in the order sent. */
  send(message: UpMessage): void;
  readonly messages: Signal<DownMessage>;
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
export function clientOf(link: Link, local: Omit<Client, 'call' | 'send' | 'messages' | 'stop'>): Client {
  const messages: Client['messages'] = new Signal();
  link.messages.on((message) => messages.emit(message));
  // The history may have changed during a break.
  link.opened.on(() => messages.emit({ type: 'history' }));
  return {
    ...local,
    messages,
    call: (operation, input) => link.call(operation, input),
    send: (message) => link.send(message),
    stop: () => link.stop(),
  };
}
