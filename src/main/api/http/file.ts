// A stored file as a response that no browser will run, whatever is in it.
import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import type { StoredFile } from '../../agents/attachments/attachments';
import type { SentFile } from '../../machines/tandems/endpoint';

/** Anything else, SVG and PDF included, can hold a script. */
const SHOWN = /^(image\/(png|jpeg|gif|webp|bmp)|text\/plain; charset=utf-8)$/;

export function fileResponse(file: StoredFile | SentFile): Response {
  const { mime, bytes } = file;
  const shown = SHOWN.test(mime);
  return new Response(
    Readable.toWeb('path' in file ? createReadStream(file.path) : file.body) as ReadableStream,
    {
      headers: {
        'Content-Type': shown ? mime : 'application/octet-stream',
        'Content-Length': String(bytes),
        'Content-Disposition': shown ? 'inline' : 'attachment',
        'Content-Security-Policy': "default-src 'none'; sandbox",
        'X-Content-Type-Options': 'nosniff',
        'Cache-Control': 'no-store',
      },
    },
  );
}
