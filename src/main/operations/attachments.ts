import type { attachmentOperations } from '@shared/api/attachments';
import { RequestError } from '@shared/errors';
import type { Caller } from '../access/credentials';
import type { Context, Handlers } from './handler';

export function attachmentHandlers({
  access,
  attachments,
  panes,
  store,
}: Context): Handlers<keyof typeof attachmentOperations> {
  /** One that has been sent belongs to the panes that it was sent in, and is as private as the least private of them. */
  function checkVisible(caller: Caller, id: string): void {
    if (access.grantOf(caller) === 'owner') return;
    const users = store.attachments.panesUsing(id).map((pane) => panes.find(pane));
    if (users.length > 0 && !users.some((pane) => pane && access.sees(caller, pane)))
      throw new RequestError(404, `There is no attachment ${id}.`);
  }

  return {
    'attachments.upload'({ name }, { body }) {
      if (!body) throw new RequestError(400, "Send the file's bytes as the body.");
      return attachments.add(name, body.chunks, body.length);
    },
    'attachments.get'({ id, form }, { caller }) {
      checkVisible(caller, id);
      return attachments.file(id, form);
    },
    'attachments.describe'({ attachments: refs }, { caller }) {
      for (const { id } of refs) checkVisible(caller, id);
      return { attachments: refs.map((ref) => attachments.describe(ref)) };
    },
    async 'attachments.path'(ref) {
      const [prepared] = await attachments.prepare([ref]);
      if (!prepared?.path) throw new RequestError(404, `There is no attachment ${ref.id}.`);
      return { path: prepared.path };
    },
  };
}
