// What the workspace needs from the services, whatever carries it.
import type { CallName, Input, Output } from '@shared/api';
import type { Attachment, AttachmentForm } from '@shared/attachments';
import type { CallAnswer, DesktopActions, DesktopMessage, DiskFile } from '@shared/bridge';
import type { DownMessage, UpMessage } from '@shared/channel';
import { RequestError } from '@shared/errors';
import type { Signal } from '@shared/signal';

export interface Client {
  /** Rejects with a `RequestError`. By the time it resolves, the state shows its effect. */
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

/** The services lost track of a call, which may or may not have been carried out. */
export class Unanswered extends RequestError {
  constructor() {
    super(409, 'Tandem restarted before it answered.');
  }
}

export async function unwrap<T>(pending: Promise<CallAnswer>): Promise<T> {
  const answer = await pending;
  if ('error' in answer) throw new RequestError(answer.status, answer.error);
  return answer.result as T;
}
