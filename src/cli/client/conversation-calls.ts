// An agent pane's conversation behind the calls on a shell: input is a message, and an offset is an entry's id.
import type { PaneSummary } from '@shared/api/panes';
import type { Entry } from '@shared/transcript';
import { printable } from '../print';
import { call, type Endpoint } from './instance';
import type { ShellCalls } from './shell-calls';

const INTERRUPTS = /^(escape|ctrl\+c)$/i;

export const converses = ({ view, provider }: PaneSummary): boolean => view === 'agent' && provider !== null;

/** Thinking and tools' output are left out: a reader wants what was asked, done and concluded. */
function textOf({ kind, text, tool, problem }: Entry): string[] {
  if (kind === 'thinking') return [];
  const head = tool ? `tool (${tool.status})` : kind;
  return [printable([`${head}: ${text}`, problem?.detail].filter(Boolean).join('\n'))];
}

export function conversationCalls(
  endpoint: Endpoint,
  { block_id: id, title, status }: PaneSummary,
): ShellCalls {
  const refuse = (): Promise<never> =>
    Promise.reject(
      new Error(
        `${JSON.stringify(title)} is a conversation, with no terminal. Send it text, read it or wait for its status, or name its drawer.`,
      ),
    );
  return {
    run: refuse,
    wait: refuse,
    screen: refuse,

    async input({ text = '', keys = [] }) {
      const other = keys.find((key) => !INTERRUPTS.test(key) && key.toLowerCase() !== 'enter');
      if (other)
        throw new Error(`A conversation takes a message, or escape to interrupt it, and not ${other}.`);
      const interrupting = keys.some((key) => INTERRUPTS.test(key));
      if (interrupting) await call(endpoint, 'conversation.interrupt', { id });
      if (text !== '' || !interrupting) await call(endpoint, 'conversation.send', { id, text });
      return { written: true };
    },

    async read({ since, tail_lines = 200, max_bytes, whole_lines }) {
      const now = whole_lines ? (await call(endpoint, 'panes.wait', { id, timeout_ms: 0 })).status : status;
      const { entries, more } = await call(endpoint, 'conversation.transcript', {
        id,
        after: max_bytes ? (since ?? 0) : undefined,
      });
      const last = entries.at(-1)?.id ?? since ?? 0;
      // The last entry of a turn that is under way may yet grow, so it is given again next time.
      const end = now === 'working' && entries.length > 0 && !(max_bytes && more) ? last - 1 : last;
      const lines = entries
        .filter((entry) => entry.id > (since ?? 0) && entry.id <= (whole_lines ? end : last))
        .flatMap(textOf)
        .join('\n')
        .split('\n');
      if (max_bytes) return { content: lines.join('\n'), truncated: more, end, more };
      return {
        content: lines.slice(-Math.max(1, tail_lines)).join('\n'),
        truncated: more || lines.length > tail_lines,
        end,
      };
    },
  };
}
