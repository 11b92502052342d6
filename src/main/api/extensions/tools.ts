// The tools that extensions offer to agents. All extensions share one set of names.
import { randomUUID } from 'node:crypto';
import type { AgentTool, Pane } from 'tandem-extension';
import { z } from 'zod';
import { BUILT_IN_TOOLS, type ToolSummary } from '@shared/api/extensions';
import { RequestError } from '@shared/errors';
import { KIB, MIB } from '@shared/limits';
import { Signal } from '@shared/signal';
import { checked } from './checked';
import { type Scope, unlessAborted } from './scope';

/** Each tool's description and schema is in every request that an agent makes of its model. */
const MAX_TOOLS = 64;
const DESCRIPTION_CHARS = 4 * KIB;
const SCHEMA_CHARS = 32 * KIB;
/** More than any model should be given at once. */
const TEXT_CHARS = MIB;

const ToolFields = z.object({
  // Model APIs take 64 characters, of which an agent's prefix for the server uses some.
  name: z.string().regex(/^[a-zA-Z][\w-]{0,47}$/, 'must be up to 48 letters, digits, _ and -'),
  description: z.string().min(1).max(DESCRIPTION_CHARS),
  input: z
    .looseObject({
      type: z.literal('object'),
      properties: z.record(z.string(), z.looseObject({})).optional(),
      required: z.array(z.string()).optional(),
    })
    .refine(
      (schema) => JSON.stringify(schema).length <= SCHEMA_CHARS,
      `must be under ${SCHEMA_CHARS / KIB} KiB`,
    ),
  run: z.function(),
});

interface Added {
  summary: ToolSummary;
  run(input: Record<string, unknown>, pane: Pane, signal: AbortSignal): Promise<string>;
}

export class Tools {
  /** Differs after every change, and after a restart. */
  revision = randomUUID();
  readonly #changed = new Signal();
  readonly #tools = new Map<string, Added>();

  get all(): ToolSummary[] {
    return [...this.#tools.values()].map(({ summary }) => summary);
  }

  add(scope: Scope, tool: AgentTool): () => void {
    const { name, description, input } = checked('addTool', ToolFields, tool);
    const holder = BUILT_IN_TOOLS.includes(name) ? 'Tandem' : this.#tools.get(name)?.summary.extension;
    if (holder) throw new Error(`addTool: ${holder} already has a tool named "${name}".`);
    if (this.#tools.size >= MAX_TOOLS) throw new Error(`addTool: there are already ${MAX_TOOLS} tools.`);
    const plain = JSON.parse(JSON.stringify(input)) as Record<string, unknown>;
    const schema = z.fromJSONSchema(plain);
    const run = scope.wrap(async (fields: Record<string, unknown>, pane: Pane, signal: AbortSignal) =>
      checked(
        `The answer of ${name}`,
        z.string(),
        await unlessAborted(signal, () => tool.run(fields, { pane, signal })),
      ),
    );
    this.#tools.set(name, {
      summary: { name, description, input: plain, extension: scope.name },
      async run(fields, pane, gone) {
        const { data, error } = schema.safeParse(fields);
        if (error) throw new RequestError(400, z.prettifyError(error).replaceAll(/✖ |\n +→/g, ''));
        const text = await scope.whileOn(gone, (signal) => run(data as typeof fields, pane, signal));
        return text.length > TEXT_CHARS ? `${text.slice(0, TEXT_CHARS)}\n[… the rest is left out …]` : text;
      },
    });
    this.#announce();
    return scope.own(() => {
      this.#tools.delete(name);
      this.#announce();
    });
  }

  get(name: string): Added {
    const tool = this.#tools.get(name);
    if (!tool) throw new RequestError(404, `No extension that is on has a tool named "${name}".`);
    return tool;
  }

  /** Also resolves when the caller has gone. */
  nextChange(gone: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        stopListening();
        gone.removeEventListener('abort', done);
        resolve();
      };
      const stopListening = this.#changed.on(done);
      gone.addEventListener('abort', done);
      if (gone.aborted) done();
    });
  }

  #announce(): void {
    this.revision = randomUUID();
    this.#changed.emit();
  }
}
