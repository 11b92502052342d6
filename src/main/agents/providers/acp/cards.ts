// A tool call, gathered from its updates, as a card.
import { z } from 'zod';
import type { ToolCall } from '@shared/transcript';
import { type Card, tandemTool } from '../../cards/tandem-tools';
import { unifiedDiff } from '../../cards/unified-diff';
import { asJson, shortPath } from '../../cards/wording';
import type { Dialect } from './dialect';
import type { Call, CallUpdate } from './protocol';

const KINDS = new Map<string | undefined, ToolCall['kind']>([
  ['execute', 'command'],
  ['edit', 'edit'],
  ['delete', 'edit'],
  ['move', 'edit'],
  ['read', 'read'],
  ['search', 'search'],
  ['fetch', 'fetch'],
]);

const quoted = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
const CommandInput = z.looseObject({
  command: z.union([z.string(), z.array(z.string()).transform((argv) => argv.map(quoted).join(' '))]),
});
const ExitCode = z.union([
  z.object({ exit_code: z.int() }).transform(({ exit_code }) => exit_code),
  z.object({ exitCode: z.int() }).transform(({ exitCode }) => exitCode),
]);
const Printed = z.object({ output: z.string() }).transform(({ output }) => output);
/** The protocol has no kind for a call that starts a subagent, so that is known by its usual argument. */
const Delegated = z.object({ subagent_type: z.string() });

export const finished = ({ status }: Pick<Call, 'status'>): boolean =>
  status === 'completed' || status === 'failed';

const asText = (value: unknown): string | undefined => (typeof value === 'string' ? value : asJson(value));

/** An update has only what changed. `announced` is true of a call's first update, and of a request for permission. */
export function merged(
  call: Call | undefined,
  { content, ...update }: CallUpdate,
  announced: boolean,
  cwd: string,
): Call {
  const text = content?.flatMap((part) => (part.type === 'content' ? part.content : [])).join('\n');
  const diffs = content?.flatMap((part) =>
    part.type === 'diff'
      ? { path: shortPath(part.path, cwd), unified: unifiedDiff(part.oldText ?? '', part.newText) }
      : [],
  );
  const changes = {
    ...update,
    // A request for permission may come with empty arguments, and the person must see those that the call has.
    rawInput: asText(update.rawInput) === undefined ? undefined : update.rawInput,
    [announced && !finished(update) ? 'note' : 'output']: text || undefined,
    diffs: diffs?.length ? diffs : undefined,
  };
  const given = Object.entries(changes).filter(([, value]) => value !== undefined && value !== null);
  return { toolCallId: update.toolCallId, firstTitle: update.title, ...call, ...Object.fromEntries(given) };
}

/** `outcome` is how it stands if the agent says that it completed. */
function statusOf(call: Call, outcome: ToolCall['status'] = 'done'): ToolCall['status'] {
  if (call.stopped) return call.stopped;
  if (!finished(call)) return 'running';
  return call.status === 'failed' ? 'failed' : outcome;
}

function usualCard(call: Call, dialect: Dialect): Card {
  const { note, diffs, rawInput, rawOutput } = call;
  const ending = dialect.commandEnd?.(call);
  const output =
    ending?.output ??
    call.output ??
    (diffs ? undefined : (Printed.safeParse(rawOutput).data ?? asText(rawOutput)));
  const own = dialect.ownTool(call);
  const card = own && tandemTool(own.name, own.input, finished(call) ? output : undefined);
  if (card) {
    const status = statusOf(call, card.status);
    return { ...card, name: own.name, input: own.shown ?? card.input, status };
  }
  const delegates = Delegated.safeParse(rawInput).success || dialect.delegates?.(call);
  const kind = KINDS.get(call.kind) ?? (delegates ? 'delegate' : 'other');
  const ran = kind === 'command';
  const { command, ...others } = (ran && CommandInput.safeParse(rawInput).data) || { command: undefined };
  const exit_code = ran ? (ending?.exitCode ?? ExitCode.safeParse(rawOutput).data) : undefined;
  const untold = ran && exit_code === undefined && dialect.hidesFailures;
  return {
    title: call.title ?? command ?? call.name ?? 'A tool call',
    name: call.name ?? call.kind ?? 'tool',
    kind,
    status: statusOf(call, exit_code ? 'failed' : untold ? 'unknown' : 'done'),
    command: ran ? (command ?? call.title) : undefined,
    input:
      [note, diffs ? undefined : asText(command ? others : rawInput)].filter(Boolean).join('\n') || undefined,
    output,
    exit_code,
    diffs,
  };
}

export function cardOf(call: Call, dialect: Dialect): Card {
  const card = usualCard(call, dialect);
  return { ...card, ...dialect.refine?.(call, card) };
}
