import type { Decoded } from '@shared/decoded';

export class Decoder {
  /** `build` is the folder of the build. */
  constructor(readonly build: string) {}

  /** Writes what it makes into `folder`, owner-only. It never rejects: a failure is a note. */
  decode(_path: string, _folder: string): Promise<Decoded> {
    return Promise.resolve({ kind: 'file' });
  }

  /** Ends its processes, and settles every decoding that is under way or waiting. */
  close(): void {}
}
