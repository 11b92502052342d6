import { randomUUID } from 'node:crypto';
import type { conversationOperations } from '@shared/api/conversation';
import { MESSAGE_FILE_BYTES } from '@shared/attachments';
import { RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import { actorOf, type Caller } from '../../access/credentials';
import type { Conversation } from '../../agents/conversation/conversation';
import { FileFinder } from '../../repository/git/find-files';
import { signatureOf } from '../../terminal/input/typist';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function conversationHandlers({
  access,
  attachmentAccess,
  attachments,
  conversations,
  git,
  personsCommands,
}: Uses<
  'access' | 'attachmentAccess' | 'attachments' | 'conversations' | 'git' | 'personsCommands'
>): Handlers<keyof typeof conversationOperations> {
  const of = (caller: Caller, id: PaneId): Conversation =>
    conversations.of(access.pane(caller, id, 'opener'));
  const finder = new FileFinder(git);
  const requireOwner = (caller: Caller, field: string): void => {
    if (access.grantOf(caller) !== 'owner')
      throw new RequestError(403, `${field}: only the owner has the draft.`);
  };
  return {
    'conversation.send'(
      { id, text, attachments: refs = [], message_id = randomUUID(), ...origin },
      { caller },
    ) {
      const conversation = of(caller, id);
      if (origin.from_draft) requireOwner(caller, 'from_draft');
      if (text.trim() === '' && refs.length === 0) throw new RequestError(400, 'text: must not be empty.');
      for (const ref of refs) attachmentAccess.require(caller, ref.id);
      const files = refs.map((ref) => attachments.describe(ref));
      if (files.reduce((sum, { bytes }) => sum + bytes, 0) > MESSAGE_FILE_BYTES)
        throw new RequestError(413, 'attachments: a message can carry at most 1 GiB.');
      attachments.noteUse(refs, id);
      attachmentAccess.noteSent(
        caller,
        refs.map((ref) => ref.id),
      );
      const sent = files.length > 0 ? files.map((file) => ({ id: file.id, name: file.name })) : undefined;
      const queued = conversation.send(
        {
          message_id,
          text: text.toWellFormed(),
          by: actorOf(caller),
          device_name: signatureOf(access.typist(caller)).deviceName,
          attachments: sent,
        },
        origin,
      );
      return { message_id, queued, draft_revision: origin.from_draft && conversation.state.draft_revision };
    },
    'conversation.arrived'({ id, message_id }, { caller }) {
      const conversation = of(caller, id);
      return {
        arrived: conversation.queue.has(message_id),
        draft_revision: conversation.state.draft_revision,
      };
    },
    'conversation.withdraw'({ id, message_id, to_draft, hold }, { caller }) {
      const conversation = of(caller, id);
      if (to_draft) requireOwner(caller, 'to_draft');
      const message = conversation.queue.withdraw(message_id, to_draft ? 'draft' : hold ? 'held' : 'caller');
      conversation.resume();
      return message;
    },
    'conversation.interrupt': ({ id }, { caller }) => of(caller, id).interrupt(),
    'conversation.retry': ({ id, fresh = false }, { caller }) => of(caller, id).retry(fresh),
    'conversation.logIn': ({ id, method }, { caller }) => of(caller, id).logIn(method),
    'conversation.transcript'({ id, ...page }, { caller }) {
      const pane = access.pane(caller, id, 'teammate');
      return access.reading(caller, pane, () => conversations.of(pane).transcript.page(page));
    },
    'conversation.state': ({ id }, { caller }) => of(caller, id).state,
    async 'conversation.update'(
      { id, draft, draft_attachments, draft_base, mode, model, withhold_to },
      { caller },
    ) {
      const conversation = of(caller, id);
      if (draft !== undefined || draft_attachments)
        conversation.queue.setDraft({ text: draft, attachments: draft_attachments }, draft_base);
      conversation.resume();
      if (withhold_to !== undefined) personsCommands.withhold(access.pane(caller, id), withhold_to);
      if (mode !== undefined) await conversation.profile.setMode(mode);
      if (model !== undefined) await conversation.profile.setModel(model);
      return { draft_revision: conversation.state.draft_revision };
    },
    'conversation.files': async ({ id, query }, { caller }) => ({
      query,
      paths: await finder.find(access.pane(caller, id).record.cwd, query),
    }),
    'conversation.start': ({ id }, { caller }) => of(caller, id).start(),
  };
}
