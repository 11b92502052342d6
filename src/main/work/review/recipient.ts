// Finds the agent that works in a checkout, and gives it one message.
import { randomUUID } from 'node:crypto';
import { RequestError } from '@shared/errors';
import type { Conversations } from '../../agents/conversation/conversations';
import { pasteMessage } from '../../agents/text-interfaces/paste';
import { signatureOf, type Typist } from '../../terminal/input/typist';
import type { Pane } from '../../workspace/panes/pane';
import type { Statuses } from '../../workspace/panes/statuses';
import type { Checkouts } from './checkouts';

/** Who is sending, and the panes that they may see. */
export interface Sender {
  by: Typist;
  panes: readonly Pane[];
}

const hasAgent = ({ record }: Pane): boolean => record.view === 'agent' || record.provider !== null;

export class Recipients {
  readonly #pasting = new WeakSet<Pane>();

  constructor(
    private readonly options: { checkouts: Checkouts; conversations: Conversations; statuses: Statuses },
  ) {}

  /** The pane's own agent, or else the newest one in the same checkout. */
  find(pane: Pane, { panes }: Sender): Pane | undefined {
    const { checkouts } = this.options;
    const top = checkouts.find(pane);
    return hasAgent(pane)
      ? pane
      : panes.findLast((other) => hasAgent(other) && checkouts.find(other) === top);
  }

  /** `given` is called once the agent has the text. A message with an `id` that a conversation has had is dropped. */
  async tell(
    from: Pane,
    sender: Sender,
    text: string,
    id: string = randomUUID(),
    given = (): void => undefined,
  ): Promise<Pane> {
    const { conversations, statuses } = this.options;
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
    await pasteMessage(statuses, pane, text, sender.by, given).finally(() => this.#pasting.delete(pane));
    return pane;
  }
}
