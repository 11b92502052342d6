import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { attachmentOperations } from '@shared/api/attachments';
import { RequestError } from '@shared/errors';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function attachmentHandlers({
  attachmentAccess,
  attachments,
}: Uses<'attachmentAccess' | 'attachments'>): Handlers<keyof typeof attachmentOperations> {
  return {
    async 'attachments.upload'({ name }, { body, caller }) {
      if (!body) throw new RequestError(400, "Send the file's bytes as the body.");
      const attachment = await attachments.add(name, body.chunks, body.length);
      attachmentAccess.noteUpload(caller, attachment.id);
      return attachment;
    },
    async 'attachments.copy'({ path, name }, { caller }) {
      const found = await stat(path).catch(() => undefined);
      if (!found?.isFile()) throw new RequestError(400, `path: ${path} is not an ordinary file.`);
      const attachment = await attachments.add(name, createReadStream(path), found.size);
      attachmentAccess.noteUpload(caller, attachment.id);
      return attachment;
    },
    'attachments.get'({ id, form }, { caller }) {
      attachmentAccess.require(caller, id);
      return attachments.file(id, form);
    },
    'attachments.describe'({ attachments: refs }, { caller }) {
      for (const { id } of refs) attachmentAccess.require(caller, id);
      return { attachments: refs.map((ref) => attachments.describe(ref)) };
    },
    async 'attachments.path'(ref) {
      const [prepared] = await attachments.prepare([ref]);
      if (!prepared?.path) throw new RequestError(404, `There is no attachment ${ref.id}.`);
      return { path: prepared.path };
    },
  };
}
