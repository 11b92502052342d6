// Sends a message, and finds out what became of it if the reply is lost.
import type { Input } from '@shared/api';
import { Unanswered } from '@shared/client/link';
import { messageOf } from '@shared/errors';
import type { Client } from '../../../client/client';

type Sending = Input<'conversation.send'> & { message_id: string };

/** Tandem could not be asked whether the message arrived. */
export class MayHaveArrived extends Error {}

/** Resolves if the message has arrived. With any error but `MayHaveArrived`, it has not. */
export async function deliver(
  client: Pick<Client, 'call'>,
  message: Sending,
): Promise<{ draft_revision?: number | undefined }> {
  try {
    return await client.call('conversation.send', message);
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    const { id, message_id } = message;
    const found = await client.call('conversation.arrived', { id, message_id }).catch(() => {
      throw new MayHaveArrived(`${messageOf(error)} The message may have arrived.`);
    });
    if (found.arrived) return found;
    throw new Error('Tandem restarted, and the message did not arrive.', { cause: error });
  }
}
