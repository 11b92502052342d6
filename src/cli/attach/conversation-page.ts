// A conversation as text, with a line under it for the next message.
import { randomUUID } from 'node:crypto';
import type { DownMessage } from '@shared/channel';
import { withChanges } from '@shared/entry-changes';
import type { PaneId } from '@shared/ids';
import type { Size } from '@shared/size';
import type { ConversationState, Entry } from '@shared/transcript';
import { printable } from '../print';
import { type Frame, textFrame } from './frame';
import { keyName, type Typed } from './input';
import { bold, dim, edited, type Host, oneLine, type Page, scrollOf, wrapped, yellow } from './page';

/** The end of a command's output, which is where its errors are. */
const OUTPUT_LINES = 4;
/** A reply arrives in many pieces, and is laid out at this pace. */
const FRAME_MS = 40;

/** They outlast a look at another pane. A draft keeps its id until it has arrived, so sending it again is safe. */
const drafts = new Map<PaneId, { text: string; id: string }>();

function linesOf({ kind, text, tool, problem }: Entry, room: Size): string[] {
  if (kind === 'thinking') return [];
  if (kind === 'user') return [bold(wrapped(`> ${text}`, room)), ''];
  if (kind === 'assistant') return [wrapped(text, room), ''];
  if (!tool)
    return [(problem ? yellow : dim)(wrapped([text, problem?.detail].filter(Boolean).join('\n'), room)), ''];
  const output = tool.command && tool.output ? tool.output.trimEnd().split('\n').slice(-OUTPUT_LINES) : [];
  const outcome = tool.exit_code ? `exit code ${tool.exit_code}` : tool.status.replace('_', ' ');
  return [
    `• ${oneLine(text)} ${dim(`(${outcome})`)}`,
    ...output.map((line) => dim(`  ${oneLine(line).slice(0, room.cols - 2)}`)),
    '',
  ];
}

export class ConversationPage implements Page {
  readonly hint = 'Enter sends · Esc interrupts';
  #entries: readonly Entry[] = [];
  #more = false;
  #state: ConversationState | undefined;
  #back = 0;
  #drawing: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: Host,
    private readonly pane: PaneId,
  ) {
    host.link.send({ type: 'follow', pane });
  }

  close(): void {
    clearTimeout(this.#drawing);
    this.host.link.send({ type: 'unfollow', pane: this.pane });
  }

  receive(message: DownMessage): void {
    if (!('pane' in message) || message.pane !== this.pane) return;
    if (message.type === 'transcript') [this.#entries, this.#more] = [message.entries, message.more];
    if (message.type === 'entries') this.#entries = withChanges(this.#entries, message.changes);
    else this.#state = message.state;
    this.#drawing ??= setTimeout(() => {
      this.#drawing = undefined;
      this.host.draw();
    }, FRAME_MS);
  }

  frame(): Frame {
    const { room, app } = this.host;
    const { working, queue = [], failure } = this.#state ?? {};
    const [approval] = app.panes[this.pane]?.approvals ?? [];
    // Each entry that shows takes a row or more.
    const shown = this.#entries.filter(({ kind }) => kind !== 'thinking').slice(-(room.rows + this.#back));
    const lines = [
      ...shown.flatMap((entry) => linesOf(entry, room)),
      ...queue.map(({ text }) => dim(`Queued: ${oneLine(text)}`)),
      ...(approval
        ? [yellow(`${oneLine(approval.summary)} · Ctrl+] a answers`)]
        : working
          ? [dim('Working…')]
          : []),
      ...(failure ? [yellow('Ctrl+] r tries again')] : []),
      `${bold('>')} ${printable(drafts.get(this.pane)?.text ?? '')}`,
    ];
    const frame = textFrame(lines, room, this.#back);
    if (frame.back < this.#back && this.#more) this.host.attempt(this.#loadEarlier());
    this.#back = frame.back;
    return frame;
  }

  take(all: readonly Typed[]): void {
    const { host, pane: id } = this;
    for (const typed of all.filter(({ type }) => type === 'key' || type === 'paste')) {
      const [key, rows, text] = [keyName(typed), scrollOf(typed, host.room), drafts.get(id)?.text ?? ''];
      this.#back = rows ? Math.max(0, this.#back + rows) : 0;
      if (key === 'enter') host.attempt(this.#send());
      else if (key === 'escape' || key === 'ctrl+c')
        host.attempt(host.link.call('conversation.interrupt', { id }));
      else if (!rows) drafts.set(id, { text: edited(text, typed), id: randomUUID() });
    }
    host.draw();
  }

  async #send(): Promise<void> {
    const { pane: id } = this;
    const draft = drafts.get(id);
    if (!draft?.text.trim()) return;
    drafts.delete(id);
    try {
      await this.host.link.call('conversation.send', { id, text: draft.text, message_id: draft.id });
    } catch (error) {
      const since = drafts.get(id);
      drafts.set(id, since ? { ...since, text: `${draft.text}\n${since.text}` } : draft);
      throw error;
    }
  }

  async #loadEarlier(): Promise<void> {
    const [first] = this.#entries;
    this.#more = false;
    const { entries, more } = await this.host.link.call('conversation.transcript', {
      id: this.pane,
      before: first?.id,
    });
    if (this.#entries[0]?.id === first?.id)
      [this.#entries, this.#more] = [[...entries, ...this.#entries], more];
  }
}
