// Attachments to and from Tandem over HTTP. The token goes in a header, so no address ever holds it.
import type { Attachment, AttachmentForm } from '@shared/attachments';
import { type ErrorStatus, RequestError } from '@shared/errors';
import type { MachineId } from '@shared/ids';
import { request, token } from './session';

function failureOf({ status, response }: XMLHttpRequest): Error {
  const refusal = response as { error?: string } | null;
  if (refusal?.error) return new RequestError(status as ErrorStatus, refusal.error);
  return new Error(
    status === 413
      ? 'The proxy before Tandem takes no file this large. In nginx, raise client_max_body_size.'
      : `Tandem cannot be reached: the proxy before it answered ${status}.`,
  );
}

/** `progress` is told how many bytes have been sent, which `fetch` cannot say. */
export function uploadFile(
  file: File,
  progress: (bytes: number) => void,
  signal?: AbortSignal,
  machine?: MachineId,
): Promise<Attachment> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const upload = new XMLHttpRequest();
    const path = machine ? `machines/${machine}/attachments` : 'attachments/upload';
    upload.open('POST', `/api/v1/${path}?${new URLSearchParams({ name: file.name }).toString()}`);
    upload.responseType = 'json';
    upload.setRequestHeader('X-AuthKey', token() ?? '');
    upload.setRequestHeader('Content-Type', 'application/octet-stream');
    upload.upload.addEventListener('progress', ({ loaded }) => progress(loaded));
    upload.addEventListener('load', () =>
      upload.status === 200 ? resolve(upload.response as Attachment) : reject(failureOf(upload)),
    );
    upload.addEventListener('error', () =>
      reject(new Error('It could not be sent: the connection broke, or the file cannot be read.')),
    );
    upload.addEventListener('abort', () => reject(new Error('The upload was cancelled.')));
    signal?.addEventListener('abort', () => upload.abort());
    upload.send(file);
  });
}

/** Reads a stored attachment, for its tile or its preview. */
export function readAttachment(
  id: string,
  form: AttachmentForm,
  signal: AbortSignal,
  machine?: MachineId,
): Promise<Response> {
  return request(
    `/api/v1/${machine ? `machines/${machine}/` : ''}attachments/${encodeURIComponent(id)}/${form}`,
    { signal },
  );
}
