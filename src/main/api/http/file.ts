// A stored file as a response that no browser will run, whatever is in it.
import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import type { StoredFile } from '../../agents/attachments/attachments';

/** Anything else, SVG and PDF included, can hold a script. */
const SHOWN = /^(image\/(png|jpeg|gif|webp|bmp)|text\/plain; charset=utf-8)$/;

export function fileResponse({ path, mime, bytes }: StoredFile): Response {
  const shown = SHOWN.test(mime);
  return new Response(Readable.toWeb(createReadStream(path)) as ReadableStream, {
    headers: {
      'Content-Type': shown ? mime : 'application/octet-stream',
      'Content-Length': String(bytes),
      'Content-Disposition': shown ? 'inline' : 'attachment',
      'Content-Security-Policy': "default-src 'none'; sandbox",
      'X-Content-Type-Options': 'nosniff',
      'Cache-Control': 'no-store',
    },
  });
}
