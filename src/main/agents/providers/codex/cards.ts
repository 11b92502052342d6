// How each of Codex's items is shown, when it is a tool call.
import { stripVTControlCharacters } from 'node:util';
import { lookUp } from '@shared/look-up';
import type { ToolCall } from '@shared/transcript';
import { type Card, tandemTool } from '../../cards/tandem-tools';
import { unifiedDiff } from '../../cards/unified-diff';
import { asJson, shortPath } from '../../cards/wording';
import type { Change, Item } from './protocol';

const STATUSES: Record<string, ToolCall['status']> = {
  inProgress: 'running',
  completed: 'done',
  failed: 'failed',
  declined: 'denied',
};
const IN_SHELL = /^(?:\S*\/)?(?:ba|z|da)?sh -l?c (.+)$/s;
const WORD_PART = /'([^']*)'|"((?:[^"\\]|\\.)*)"|([^\s'"\\]+)/gsy;

/** Codex gives a script as the quoted argv of the shell that runs it. Anything else is shown as it is. */
export function scriptIn(command: string): string {
  const [, word = ''] = IN_SHELL.exec(command) ?? [];
  const parts = [...word.matchAll(WORD_PART)];
  if (word === '' || parts.reduce((length, [part]) => length + part.length, 0) !== word.length)
    return command;
  return parts
    .map(([, single, double, bare]) => single ?? bare ?? double?.replaceAll(/\\([$`"\\])/g, '$1'))
    .join('');
}

function diffOf({ path, kind, diff }: Change, cwd: string): NonNullable<ToolCall['diffs']>[number] {
  const unified =
    kind.type === 'update'
      ? diff.replace(/\n+Moved to: .*$/, '').replace(/\n$/, '')
      : kind.type === 'add'
        ? unifiedDiff('', diff)
        : unifiedDiff(diff, '');
  const paths = [path, ...(kind.move_path ? [kind.move_path] : [])];
  return { path: paths.map((each) => shortPath(each, cwd)).join(' → '), unified };
}

function editCard(changes: readonly Change[], cwd: string): Card {
  const diffs = changes.map((change) => diffOf(change, cwd));
  const verb = lookUp({ add: 'Write', delete: 'Delete' }, changes[0]?.kind.type ?? '') ?? 'Edit';
  const title = diffs.length === 1 ? `${verb} ${diffs[0]?.path}` : `Edit ${diffs.length} files`;
  return { name: 'apply_patch', kind: 'edit', title, diffs };
}

export function toolCard({
  server,
  tool = '',
  arguments: input,
  result,
  error,
}: Omit<Item, 'type' | 'id'>): Card {
  const output = error?.message ?? result?.content.map(({ type, text }) => text ?? `[${type}]`).join('\n');
  const own = server === 'tandem' ? tandemTool(tool, input, error ? undefined : output) : undefined;
  const title = server ? `${server}: ${tool}` : tool;
  return { name: tool, kind: 'other', title, input: asJson(input), output, ...own };
}

function detailsOf(item: Item, cwd: string): Card | undefined {
  switch (item.type) {
    case 'commandExecution': {
      const command = scriptIn(item.command ?? '');
      const output =
        item.aggregatedOutput && stripVTControlCharacters(item.aggregatedOutput).replace(/\n$/, '');
      return {
        name: 'exec_command',
        kind: 'command',
        title: command,
        command,
        output,
        exit_code: item.exitCode,
      };
    }
    case 'fileChange':
      return editCard(item.changes ?? [], cwd);
    case 'mcpToolCall':
    case 'dynamicToolCall':
      return toolCard(item);
    case 'webSearch':
      return { name: 'web_search', kind: 'search', title: `Search the web for ${item.query || '…'}` };
    case 'imageView':
      return { name: 'view_image', kind: 'read', title: `Look at ${shortPath(item.path ?? '', cwd)}` };
    case 'imageGeneration':
      return { name: 'image_generation', kind: 'other', title: 'Make an image' };
    default:
      return undefined;
  }
}

/** Nothing for an item that is no tool call. Some types have no status, and `ended` then tells it. */
export function cardOf(item: Item, cwd: string, ended: boolean): Card | undefined {
  const card = detailsOf(item, cwd);
  const status = lookUp(STATUSES, item.status ?? '') ?? (ended ? 'done' : 'running');
  return card && { ...card, status: (status === 'done' && card.status) || status };
}
