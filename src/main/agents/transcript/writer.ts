// Writes what a provider reports into the transcript, within limits that no provider can exceed.
import { MESSAGE_CHARS } from '@shared/limits';
import type { Entry } from '@shared/transcript';
import { type CardChanges, cardEntry } from '../cards/entry';
import { KEYS_KEPT } from '../keep-newest';
import type { ProviderEvents } from '../providers/adapter';
import type { Transcript } from './transcript';

export class TranscriptWriter implements Pick<ProviderEvents, 'text' | 'tool'> {
  /** Least lately changed first. */
  readonly #open = new Map<string, Entry>();
  #answeredMs = 0;

  constructor(private readonly transcript: Transcript) {}

  text(key: string, kind: 'assistant' | 'thinking', more: string): void {
    const name = `${kind} ${key}`;
    const known = this.#open.get(name);
    if (more === '' || (!known && more.trim() === '')) return;
    const fits = known && known.text.length < MESSAGE_CHARS;
    this.#remember(
      name,
      fits ? this.transcript.append(known, more) : this.transcript.add({ kind, text: more }),
    );
  }

  tool(key: string, changes: CardChanges): void {
    const name = `tool ${key}`;
    const known = this.#open.get(name);
    const card = cardEntry(known, changes);
    if (known?.tool?.status === 'running' && card.tool.status !== 'running')
      card.tool.duration_ms ??= Date.now() - Math.max(known.ms, this.#answeredMs);
    this.#remember(name, known ? this.transcript.replace({ ...known, ...card }) : this.transcript.add(card));
  }

  /** The time that a call waited for the person is not the time that it took. */
  noteAnswered(): void {
    this.#answeredMs = Date.now();
  }

  /** Nothing more will be heard of the calls that are still running. */
  abandon(): void {
    for (const [name, entry] of this.#open) this.#open.set(name, abandoned(this.transcript, entry));
  }

  #remember(name: string, entry: Entry): void {
    this.#open.delete(name);
    this.#open.set(name, entry);
    if (this.#open.size <= KEYS_KEPT) return;
    const open = [...this.#open];
    const [oldest = ''] = open.find(([, { tool }]) => tool?.status !== 'running') ?? open[0] ?? [];
    this.#open.delete(oldest);
  }
}

export function abandoned(transcript: Transcript, entry: Entry): Entry {
  const { tool } = entry;
  return tool?.status === 'running'
    ? transcript.replace({ ...entry, tool: { ...tool, status: 'interrupted' } })
    : entry;
}

/** After a restart, nothing more will be heard of a call that was running, or of a command that was left running. */
export function outlived(transcript: Transcript, entry: Entry): void {
  if (entry.tool?.status === 'unfinished')
    transcript.replace({ ...entry, tool: { ...entry.tool, status: 'unknown' } });
  else abandoned(transcript, entry);
}
