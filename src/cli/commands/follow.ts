// `tandem read --follow`.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRefusal } from '@shared/errors';
import { READ_BYTES } from '@shared/limits';
import type { ShellCalls } from '../client/shell-calls';

/** Feeds are not for a pane's token, so this asks again and again. A person sees no delay in this much. */
const POLL_MS = 100;

type Start = Pick<Parameters<ShellCalls['read']>[0], 'format' | 'tail_lines' | 'since'>;

export async function follow(calls: ShellCalls, start: Start): Promise<void> {
  const { format } = start;
  let since = start.tail_lines === undefined ? start.since : undefined;
  for (;;) {
    const request = since === undefined ? start : { format, since, max_bytes: READ_BYTES };
    const answer = await calls.read({ ...request, whole_lines: true }).catch((error: unknown) => {
      // Its pane has closed.
      if (request === start || !isRefusal(error, 404)) throw error;
    });
    if (!answer) return;
    const { content, end, more, ended } = answer;
    const printed = content !== '' || (since !== undefined && end > since);
    if (printed && !process.stdout.write(`${content}\n`)) await once(process.stdout, 'drain');
    since = end;
    if (more) continue;
    if (ended) return;
    await sleep(POLL_MS);
  }
}
