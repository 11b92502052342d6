import { z } from 'zod';
import { Attachment, AttachmentForm, AttachmentId, AttachmentRef, MESSAGE_FILES } from '../attachments';
import { SystemText } from '../system-text';
import type { Declaration } from './declare';

export const attachmentOperations = {
  'attachments.upload': {
    route: 'POST /api/v1/attachments/upload',
    summary: 'Store a file, which is the body, for a message to refer to',
    also: ['type'],
    body: 'bytes',
    input: AttachmentRef.pick({ name: true }),
    output: Attachment,
  },
  'attachments.copy': {
    route: 'POST /api/v1/attachments/copy',
    summary: "Store a file from Tandem's own disk, for a page that cannot read that",
    internal: true,
    input: AttachmentRef.pick({ name: true }).extend({ path: SystemText }),
    output: Attachment,
  },
  'attachments.get': {
    route: 'GET /api/v1/attachments/:id/:form',
    summary: 'Get an attachment, its thumbnail, the copy that is sent to a model, or its text version',
    also: ['view'],
    input: z.object({ id: AttachmentId, form: AttachmentForm }),
    output: 'file',
  },
  'attachments.describe': {
    route: 'POST /api/v1/attachments/describe',
    summary: 'Say what some attachments are, and which have gone',
    internal: true,
    also: ['view'],
    input: z.object({ attachments: z.array(AttachmentRef).max(MESSAGE_FILES) }),
    output: z.object({ attachments: z.array(Attachment) }),
  },
  'attachments.path': {
    route: 'POST /api/v1/attachments/path',
    summary: 'Get the path by which a program can open an attachment, which counts as sending it',
    internal: true,
    input: AttachmentRef,
    output: z.object({ path: z.string() }),
  },
} as const satisfies Record<string, Declaration>;
