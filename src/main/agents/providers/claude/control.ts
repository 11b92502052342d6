// Requests in both directions beside the conversation: Tandem's to Claude Code, and Claude Code's for permission.
import { messageOf } from '@shared/errors';
import { ControlCancel, ControlRequest, ControlResponse, Permission } from './protocol';

export type Reply = { error?: string; response?: unknown };
type Decide = (permission: Permission, withdrawn: AbortSignal) => Promise<object>;

export class Control {
  readonly #sent = new Map<string, (reply: Reply) => void>();
  readonly #asked = new Map<string, AbortController>();
  #count = 0;

  constructor(
    private readonly write: (message: object) => void,
    private readonly decide: Decide,
  ) {}

  /** `replied` is called in step with the messages around the reply, and what it throws is reported like theirs. */
  request(request: { subtype: string; [field: string]: unknown }, replied?: (reply: Reply) => void): void {
    const request_id = `tandem-${++this.#count}`;
    if (replied) this.#sent.set(request_id, replied);
    this.write({ type: 'control_request', request_id, request });
  }

  stopTask(task_id: string): Promise<void> {
    return new Promise((resolve, reject) =>
      this.request({ subtype: 'stop_task', task_id }, ({ error }) =>
        error === undefined ? resolve() : reject(new Error(error)),
      ),
    );
  }

  replied(message: object): void {
    const { request_id, ...reply } = ControlResponse.parse(message).response;
    const replied = this.#sent.get(request_id);
    this.#sent.delete(request_id);
    replied?.(reply);
  }

  /** Every request is answered, even one that is not understood, since the CLI waits for ever. */
  asked(message: object): void {
    const { request_id, request } = ControlRequest.parse(message);
    const respond = (response: object): void =>
      this.write({ type: 'control_response', response: { request_id, ...response } });
    const refuse = (error: string): void => respond({ subtype: 'error', error });
    if (request.subtype !== 'can_use_tool') return refuse(`Tandem does not support ${request.subtype}.`);
    const { data: permission, error } = Permission.safeParse(request);
    if (!permission) {
      refuse('Tandem did not understand this request.');
      throw error;
    }
    const withdrawal = new AbortController();
    this.#asked.set(request_id, withdrawal);
    this.decide(permission, withdrawal.signal)
      .finally(() => this.#asked.delete(request_id))
      .then((response) => withdrawal.signal.aborted || respond({ subtype: 'success', response }))
      .catch((failure: unknown) => refuse(messageOf(failure)));
  }

  withdrawn(message: object): void {
    this.#asked.get(ControlCancel.parse(message).request_id)?.abort();
  }
}
