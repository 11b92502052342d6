// The tools that extensions offer, kept in step with Tandem as extensions are turned on and off.
import { setTimeout as delay } from 'node:timers/promises';
import type { McpServer, RegisteredTool } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { BUILT_IN_TOOLS, type ToolSummary } from '@shared/api/extensions';
import { call, callerEndpoint } from '../client/instance';
import { LongCalls } from './long-calls';
import type { OwnPane } from './own-pane';
import { Timeout, WAIT_MS } from './team';
import { addTool } from './tool';

/** How often a Tandem that is not running is looked for. */
const RETRY_MS = 3000;
/** The built-in tools are served after this long, even if Tandem has not answered. */
const FIRST_LIST_MS = 5000;

export class ExtensionTools {
  readonly #calls: LongCalls;
  /** By their whole summary, so that one which has changed is registered afresh. */
  readonly #registered = new Map<string, RegisteredTool>();
  #waitTool: RegisteredTool | undefined;
  #revision: string | undefined;

  constructor(
    private readonly server: McpServer,
    private readonly ownPane: OwnPane,
    private readonly closed: AbortSignal,
  ) {
    this.#calls = new LongCalls(closed);
  }

  /** Resolves once the first list is in, since some clients ask for the tools only once. */
  async follow(): Promise<void> {
    await this.#refresh(AbortSignal.timeout(FIRST_LIST_MS));
    void (async () => {
      while (!this.closed.aborted) {
        if (!(await this.#refresh(this.closed))) await delay(RETRY_MS, undefined, { ref: false });
      }
    })();
  }

  /** False if Tandem cannot be reached. The tools then stay, and a call to one says what is wrong. */
  async #refresh(signal: AbortSignal): Promise<boolean> {
    // Not through `OwnPane`, which outside Tandem would open a pane before any tool was used.
    const list = async (): Promise<{ tools: ToolSummary[]; revision: string }> =>
      call(callerEndpoint(), 'tools.list', { after: this.#revision }, signal);
    const [answer] = await Promise.allSettled([list()]);
    if (answer.status === 'rejected') return false;
    this.#revision = answer.value.revision;
    this.#offer(answer.value.tools.filter(({ name }) => !BUILT_IN_TOOLS.includes(name)));
    return true;
  }

  #offer(tools: readonly ToolSummary[]): void {
    const wanted = new Map(tools.map((tool) => [JSON.stringify(tool), tool]));
    for (const [key, registered] of this.#registered) {
      if (wanted.has(key)) continue;
      registered.remove();
      this.#registered.delete(key);
    }
    for (const [key, tool] of wanted) {
      if (!this.#registered.has(key)) this.#registered.set(key, this.#register(tool));
    }
    if (tools.length > 0) this.#waitTool ??= this.#registerWait();
    else {
      this.#waitTool?.remove();
      this.#waitTool = undefined;
    }
  }

  #register({ name, description, input }: ToolSummary): RegisteredTool {
    // Tandem checks the input. As metadata, the extension's schema is listed just as it was written.
    const schema = z.looseObject({}).meta({ ...input, id: undefined });
    const run = (fields: Record<string, unknown>, signal: AbortSignal): Promise<string> => {
      const id = this.#calls.start(
        async (cancelled) => (await this.ownPane.call('tools.call', { name, input: fields }, cancelled)).text,
      );
      return this.#calls.wait(id, WAIT_MS, signal);
    };
    return addTool(this.server, { name, description, input: schema, run });
  }

  #registerWait(): RegisteredTool {
    return addTool(this.server, {
      name: 'wait_for_tool',
      description: 'Go on waiting for the answer of a tool call which said that it is still running.',
      input: z.object({ call: z.int().describe('The number that it gave'), timeout_ms: Timeout }),
      readOnly: true,
      run: ({ call: id, timeout_ms }, signal) => this.#calls.wait(id, timeout_ms, signal),
    });
  }
}
