// Finds the agent that works in a checkout, and gives it one message.
import { randomUUID } from 'node:crypto';
import { RequestError } from '@shared/errors';
import type { Conversations } from '../../agents/conversation/conversations';
import type { Resumptions } from '../../agents/text-interfaces/resumptions';
import { signatureOf, type Typist } from '../../terminal/input/typist';
import type { Pane } from '../../workspace/panes/pane';
import type { Checkouts } from './checkouts';

/** Who is sending, and the panes that they may see. */
export interface Sender {
  by: Typist;
  panes: readonly Pane[];
}

export class Recipients {
  readonly #pasting = new WeakSet<Pane>();

  constructor(
    private readonly options: {
      checkouts: Checkouts;
      conversations: Conversations;
      resumptions: Resumptions;
    },
  ) {}

  /** The pane's own agent, or else the newest one in the same checkout. */
  find(pane: Pane, { panes }: Sender): Pane | undefined {
    const { checkouts } = this.options;
    const top = checkouts.find(pane);
    return pane.hasAgent ? pane : panes.findLast((other) => other.hasAgent && checkouts.find(other) === top);
  }

  /** `given` is called once the agent has the text. A message with an `id` that a conversation has had is dropped. */
  async tell(
    from: Pane,
    sender: Sender,
    text: string,
    id: string = randomUUID(),
    given = (): void => undefined,
  ): Promise<Pane> {
    const { conversations, resumptions } = this.options;
    const pane = this.find(from, sender);
    if (!pane)
      throw new RequestError(
        409,
        'No agent that Tandem started is open in this checkout. Start one here first.',
      );
    if (pane.record.view === 'agent') {
      conversations.of(pane).send({
        message_id: id,
        text: text.toWellFormed(),
        by: 'human',
        device_name: signatureOf(sender.by).deviceName,
      });
      given();
      return pane;
    }
    if (this.#pasting.has(pane)) throw new RequestError(409, 'Another message is being given to that agent.');
    this.#pasting.add(pane);
    await resumptions.tell(pane, text, sender.by, given).finally(() => this.#pasting.delete(pane));
    return pane;
  }
}
