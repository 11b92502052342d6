// Input from a compose box and a key row: text and then a key, in the order asked for, and once however often retried.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Input, Output } from '@shared/api';
import type { Refusal } from '@shared/api/shells';
import { RequestError } from '@shared/errors';
import { encodeKey } from '../input/keys';
import { KEY_PAUSE_MS } from '../shells/agent-input';
import type { Shell } from '../shells/shell';

type Answer = Output<'viewer.input'>;
type Once = Pick<Input<'viewer.input'>, 'input_id' | 'generation'>;
type Write = (text: string) => Refusal | undefined;

/** A page retries only its latest input, so this covers that of many devices. Nothing typed is kept with them. */
const REMEMBERED_ANSWERS = 1000;

async function typeThenPress(
  shell: Shell,
  text: string,
  key: string | undefined,
  write: Write,
): Promise<Answer> {
  const pressed = key && encodeKey(key, shell.running && shell.output.screen.modes.applicationCursor);
  const refused = write(text);
  if (refused || !pressed) return { written: !refused, reason: refused };
  if (text) await sleep(KEY_PAUSE_MS);
  const reason = write(pressed);
  if (reason) return { written: false, reason, partly: text !== '' };
  if (pressed === '\x1b') await sleep(KEY_PAUSE_MS);
  return { written: true };
}

export class ComposedInput {
  readonly #answers = new Map<string, Promise<Answer>>();
  readonly #turns = new WeakMap<Shell, Promise<unknown>>();

  /** `write` types as the person who asked. */
  send(shell: Shell, { text, key, ...once }: Input<'viewer.input'>, write: Write): Promise<Answer> {
    return this.once(shell, once, () => typeThenPress(shell, text, key, write));
  }

  /** Runs `type` after the shell's earlier input, unless it has run for this id already. */
  async once(shell: Shell, { input_id, generation }: Once, type: () => Promise<Answer>): Promise<Answer> {
    const id = input_id && `${shell.id} ${input_id}`;
    const earlier = id && this.#answers.get(id);
    if (earlier) return { ...(await earlier), repeated: true };
    // Answers are forgotten at a restart, so a retry from before one cannot be told from new input.
    if (generation !== undefined && generation !== shell.state.generation)
      throw new RequestError(409, 'The shell has restarted since then.');
    const answer = (this.#turns.get(shell) ?? Promise.resolve()).then(type);
    this.#turns.set(shell, Promise.allSettled([answer]));
    if (id) this.#answers.set(id, answer);
    const [oldest = ''] = this.#answers.keys();
    if (this.#answers.size > REMEMBERED_ANSWERS) this.#answers.delete(oldest);
    return answer;
  }
}
