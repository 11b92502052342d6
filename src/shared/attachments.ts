// A file that goes with a message.
import { z } from 'zod';
import { MIB } from './limits';

/** More than a person can keep track of by number. */
export const MESSAGE_FILES = 128;
/** All of a message's files together, and so also the largest one. */
export const MESSAGE_FILE_BYTES = 1024 * MIB;

export const AttachmentId = z.string().regex(/^[0-9a-f]{64}$/, 'must be a SHA-256, in lowercase hex');
/** In a draft, it keeps the place of a file that has not been stored. Nothing has this hash. */
export const UNSTORED_ID = '0'.repeat(64);

/** The same bytes may be attached under several names, so a name belongs to a use and not to the store. */
export const AttachmentRef = z.object({ id: AttachmentId, name: z.string().max(4096).default('') });
export type AttachmentRef = z.infer<typeof AttachmentRef>;

export const Attachment = z.object({
  id: AttachmentId,
  name: z.string(),
  mime: z.string(),
  kind: z.enum(['image', 'pdf', 'document', 'text', 'file']).describe('`image` only if it has a send-copy'),
  bytes: z.int(),
  width: z.int().optional().describe('Upright'),
  height: z.int().optional(),
  send_width: z.int().optional(),
  send_height: z.int().optional(),
  page_count: z.int().optional(),
  has_text: z.boolean().optional().describe('It has a UTF-8 text version'),
  note: z.string().optional().describe('What is amiss with it, such as why it has no text'),
  gone: z.boolean().optional().describe('It is no longer stored'),
});
export type Attachment = z.infer<typeof Attachment>;

export const AttachmentForm = z.enum(['original', 'thumb', 'send', 'text']);
export type AttachmentForm = z.infer<typeof AttachmentForm>;
