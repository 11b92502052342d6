// A client whose uploads end when a test says so. A path is the name of a file of one byte, or `NAME:BYTES`.
import type { TrayClient } from '../../../src/renderer/features/conversation/attachments/tray';

interface Upload {
  signal: AbortSignal;
  finish(id?: string): Promise<void>;
  fail(reason: string): Promise<void>;
}

/** Lets all the work that is only waiting for promises happen. */
export const settle = () => new Promise<void>((resolve) => setImmediate(resolve));

export function heldUploads() {
  const uploads = new Map<string, Upload>();
  const client = {
    async desktop(_action: string, path: string) {
      const [name, size = 1] = path.split(':');
      return { files: [{ path, name, size: Number(size) }], skipped: [] };
    },
    upload: ({ name, size }: File, _progress: unknown, signal: AbortSignal) =>
      new Promise((resolve, reject) => {
        signal.addEventListener('abort', () => reject(new Error('Cancelled.')));
        uploads.set(name, {
          signal,
          finish: (id = name) => (resolve({ id, name, bytes: size }), settle()),
          fail: (reason) => (reject(new Error(reason)), settle()),
        });
      }),
  } as Pick<TrayClient, 'desktop' | 'upload'>;
  return { client, uploads };
}
