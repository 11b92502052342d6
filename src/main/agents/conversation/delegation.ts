// A provider as a source of subagents. Each delegating call is one. It follows its card, unless the provider has more
// to say of it.
import type { ToolCall } from '@shared/transcript';
import type { SubagentEnd, SubagentReport, SubagentSource } from '../subagents/source';
import { type Cards, type Changes, OpenCalls } from './open-calls';
import type { SubagentNews } from './provider';
import { KEYS_KEPT } from './transcript-writer';

const ONLY_A_CARD =
  'This agent reports only what it asked for and what came back. The subagent takes no messages, and stops when you interrupt the turn.';
const ENDS: Partial<Record<ToolCall['status'], SubagentEnd['state']>> = {
  done: 'finished',
  failed: 'failed',
};

export class Delegation {
  readonly open = new OpenCalls();
  readonly #announce: (source: SubagentSource) => SubagentReport;
  /** By key. `told` is true once the provider has said that it started. */
  readonly #working = new Map<string, { report: SubagentReport; told: boolean }>();
  /** The latest that have ended, whose cards may be reported again. */
  readonly #over = new Set<string>();

  constructor(announce: (source: SubagentSource) => SubagentReport) {
    this.#announce = announce;
  }

  /** Writes a tool call to `cards`, which are the conversation's or a subagent's. */
  tool(cards: Cards, key: string, changes: Changes): void {
    const { kind, status = 'running', title = '', input, output } = changes;
    if (kind === 'delegate' && !this.#working.has(key) && !this.#over.has(key))
      this.#begin(key, { label: title, prompt: input, messages: ONLY_A_CARD });
    const known = this.#working.get(key);
    cards.tool(key, { subagent: known?.report.id, ...this.open.follow(cards, key, changes) });
    if (known && !known.told && status !== 'running')
      this.#end(key, { state: ENDS[status] ?? 'stopped', text: output });
  }

  hear(key: string, { started, text, tool, notice, ended }: SubagentNews): void {
    if (started) {
      const report = this.#working.get(key)?.report ?? this.#begin(key, started);
      this.#working.set(key, { report, told: true });
      report.control(started);
    }
    const report = this.#working.get(key)?.report;
    if (!report) return;
    if (text) report.text(...text);
    if (tool) this.tool(report, ...tool);
    if (notice) report.notice(notice);
    if (ended) this.#end(key, ended);
  }

  /** Nothing more will be heard of the calls that are still running. */
  abandon(): void {
    for (const [key, { told }] of this.#working) if (!told) this.#end(key, { state: 'stopped' });
  }

  /** The provider has gone, and has taken them all with it. */
  close(how: SubagentEnd): void {
    for (const key of this.#working.keys()) this.#end(key, how);
  }

  #begin(key: string, source: SubagentSource): SubagentReport {
    const report = this.#announce(source);
    this.#working.set(key, { report, told: false });
    return report;
  }

  #end(key: string, how: SubagentEnd): void {
    this.#working.get(key)?.report.end(how);
    this.#working.delete(key);
    this.#over.add(key);
    const [oldest = ''] = this.#over;
    if (this.#over.size > KEYS_KEPT) this.#over.delete(oldest);
  }
}
