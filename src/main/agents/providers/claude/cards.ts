// How each of Claude Code's tools is shown: its card when it is called, and what its result adds.
import { stripVTControlCharacters } from 'node:util';
import type { ToolCall } from '@shared/transcript';
import { type Card, tandemTool } from '../../cards/tandem-tools';
import { asJson, shortPath } from '../../cards/wording';
import { appliedDiff, pathOf, quotedDiff } from './edits';
import { type Fields, textIn, toolLabel, type ToolResult, type ToolUse } from './protocol';

const TANDEM_PREFIX = 'mcp__tandem__';
const COMMAND_TOOLS = ['Bash', 'PowerShell'];

function ownTool({ name, input }: ToolUse, result?: string): Card | undefined {
  return name.startsWith(TANDEM_PREFIX)
    ? tandemTool(name.slice(TANDEM_PREFIX.length), input, result)
    : undefined;
}

export function cardOf(call: ToolUse, cwd: string): Card {
  const { name, input } = call;
  const purpose = textIn(input.description) && `: ${textIn(input.description)}`;
  return knownCard(call, cwd) ?? { kind: 'other', title: toolLabel(name) + purpose, input: asJson(input) };
}

/** Nothing for a tool of which Tandem knows only the name. */
export function knownCard(call: ToolUse, cwd: string): Card | undefined {
  const { name, input } = call;
  const field = (key: string): string => textIn(input[key]);
  const path = shortPath(pathOf(input), cwd);
  const where = field('path') && ` in ${shortPath(field('path'), cwd)}`;
  if (COMMAND_TOOLS.includes(name))
    return { kind: 'command', title: field('command') || name, command: field('command') };
  switch (name) {
    case 'Write':
    case 'Edit':
    case 'MultiEdit':
    case 'NotebookEdit':
      return {
        kind: 'edit',
        title: `${name === 'Write' ? 'Write' : 'Edit'} ${path}`,
        diffs: [{ path, unified: quotedDiff(call) }],
        input: name === 'NotebookEdit' ? asJson({ ...input, new_source: undefined }) : undefined,
      };
    case 'Read':
      return { kind: 'read', title: `Read ${path}` };
    case 'Grep':
      return { kind: 'search', title: `Search for ${field('pattern')}${where}` };
    case 'Glob':
      return { kind: 'search', title: `Find ${field('pattern')}${where}` };
    case 'WebSearch':
      return { kind: 'search', title: `Search the web for ${field('query')}` };
    case 'ToolSearch':
      return { kind: 'search', title: `Look up tools: ${field('query').replace(/^select:/, '')}` };
    case 'WebFetch':
      return { kind: 'fetch', title: `Fetch ${field('url')}`, input: field('prompt') };
    case 'Agent':
    case 'Task':
      return { kind: 'delegate', title: field('description') || 'Start a subagent', input: field('prompt') };
    case 'Skill':
      return { kind: 'other', title: `Use the skill ${field('skill')}`, input: field('args') || undefined };
    case 'AskUserQuestion':
      return { kind: 'other', title: 'Ask you a question' };
    case 'EnterPlanMode':
      return { kind: 'other', title: 'Switch to planning' };
    case 'ExitPlanMode':
      return { kind: 'plan', title: 'Start on the plan' };
    default:
      return ownTool(call);
  }
}

/** Only text is kept: an image or a document would be megabytes of base64. */
export function outputOf({ content, is_error }: ToolResult): string {
  const text = content
    .map((block: Fields) =>
      block.type === 'text' ? textIn(block.text) : textIn(block.tool_name) || `[${textIn(block.type)}]`,
    )
    .join('\n');
  return stripVTControlCharacters(
    is_error ? text.replace(/^<tool_use_error>|<\/tool_use_error>$/g, '') : text,
  );
}

function commandOutcome(output: string, failed: boolean, details: Fields): Partial<ToolCall> {
  if (failed) {
    const [line = '', code] = /^Exit code (-?\d{1,10})\b\n?/.exec(output) ?? [];
    return { output: output.slice(line.length), exit_code: code === undefined ? undefined : Number(code) };
  }
  if (details.backgroundTaskId) return { output: 'It goes on in the background.' };
  const printed = [details.stdout, details.stderr].map(textIn).filter(Boolean).join('\n');
  const meaning = textIn(details.returnCodeInterpretation);
  return {
    output: details.isImage || !('stdout' in details) ? output : stripVTControlCharacters(printed) || meaning,
    // Some codes, such as grep's 1, count as success, and then only their meaning is given.
    exit_code: meaning || details.interrupted ? undefined : 0,
  };
}

/** `details` is the tool's own account, which has none of the advice that its result gives the model. */
export function outcomeOf(call: ToolUse, card: Card, result: ToolResult, details: Fields): Partial<ToolCall> {
  const output = outputOf(result);
  const status = result.is_error ? 'failed' : 'done';
  if (COMMAND_TOOLS.includes(call.name))
    return { status, ...commandOutcome(output, status === 'failed', details) };
  if (status === 'failed') return { status, output };
  if (card.kind === 'edit') {
    const unified = appliedDiff(details);
    return { status, diffs: unified ? card.diffs?.map(({ path }) => ({ path, unified })) : undefined };
  }
  if (card.kind === 'delegate') {
    const report = Array.isArray(details.content) && details.content.map((block) => textIn(block?.text));
    return { status, output: report ? report.join('\n') : output };
  }
  if (['EnterPlanMode', 'ExitPlanMode', 'AskUserQuestion'].includes(call.name)) return { status };
  return { status, output, ...ownTool(call, output) };
}
