import { expect, test } from 'vitest';
import type { Decoded } from '@shared/decoded';
import { typeOf } from './type';

const UNKNOWN = 'application/octet-stream';
const DAMAGED = expect.stringContaining('damaged');

test.each<[string, Decoded, string, unknown?]>([
  ['photo.txt', { kind: 'image', mime: 'image/png' }, 'image/png'],
  ['scan.docx', { kind: 'pdf', mime: 'application/pdf' }, 'application/pdf'],
  ['NOTES.MD', { kind: 'text' }, 'text/markdown'],
  ['data.json', { kind: 'text', mime: 'text/plain' }, 'application/json'],
  ['logo.svg', { kind: 'text', mime: 'application/xml' }, 'image/svg+xml'],
  ['main.ts', { kind: 'text' }, 'text/typescript'],
  ['song.mp3', { kind: 'text' }, 'text/plain'],
  ['html', { kind: 'text' }, 'text/plain'],
  ['a.constructor', { kind: 'text' }, 'text/plain'],
  ['notes.md', { kind: 'file' }, UNKNOWN],
  ['old.doc', { kind: 'file', mime: 'application/x-cfb' }, 'application/msword'],
  ['report.docx', { kind: 'file' }, UNKNOWN, DAMAGED],
  ['report.docx', { kind: 'file', mime: 'application/zip' }, 'application/zip', DAMAGED],
  ['error-page.png', { kind: 'text' }, 'text/plain', DAMAGED],
  ['nothing.png', { kind: 'file', note: 'empty' }, 'image/png', 'empty'],
  ['slow.pdf', { kind: 'file', note: 'not examined', unsure: true }, 'application/pdf', 'not examined'],
  [
    'locked.odt',
    { kind: 'document', note: 'encrypted' },
    'application/vnd.oasis.opendocument.text',
    'encrypted',
  ],
])('%s, whose content says %j, is %s', (name, decoded, mime, note) => {
  expect(typeOf(decoded, name)).toEqual({ kind: decoded.kind, mime, note });
});
