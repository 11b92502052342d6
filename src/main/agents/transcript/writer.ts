// Writes what a provider reports into the transcript, within limits that no provider can exceed.
import { KIB, MESSAGE_CHARS } from '@shared/limits';
import type { Entry, ToolCall } from '@shared/transcript';
import { KEYS_KEPT } from '../keep-newest';
import type { CardChanges, ProviderEvents } from '../providers/adapter';
import type { Transcript } from './transcript';

/** Any one field of a tool call: as much as `run` gives of a command's output. */
const FIELD_CHARS = 64 * KIB;
const TITLE_CHARS = 500;
/** Files in one edit, or steps in one plan. */
const MAX_ITEMS = 100;

export function clip(text: string): string {
  if (text.length <= FIELD_CHARS) return text;
  return `${text.slice(0, FIELD_CHARS / 4)}\n[…]\n${text.slice((-3 * FIELD_CHARS) / 4)}`.toWellFormed();
}

function bounded({ command, input, output, diffs, plan, ...rest }: ToolCall): ToolCall {
  return {
    ...rest,
    command: command && clip(command),
    input: input && clip(input),
    output: output && clip(output),
    diffs: diffs?.slice(0, MAX_ITEMS).map(({ path, unified }) => ({ path, unified: clip(unified) })),
    plan: plan?.slice(0, MAX_ITEMS),
  };
}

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

  tool(key: string, { title, ...changes }: CardChanges): void {
    const name = `tool ${key}`;
    const known = this.#open.get(name);
    const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
    const tool = bounded({ name: '', kind: 'other', status: 'running', ...known?.tool, ...given });
    if (known?.tool?.status === 'running' && tool.status !== 'running')
      tool.duration_ms ??= Date.now() - Math.max(known.ms, this.#answeredMs);
    const text = (title ?? known?.text ?? tool.name)
      .slice(0, TITLE_CHARS)
      .replaceAll(/\s+/g, ' ')
      .toWellFormed();
    this.#remember(
      name,
      known
        ? this.transcript.replace({ ...known, text, tool })
        : this.transcript.add({ kind: 'tool', text, tool }),
    );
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
