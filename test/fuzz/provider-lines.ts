// One good line of each kind that a provider prints, and the damage that is done to them.
import * as fc from 'fast-check';
import { damaged } from './values';

const text = (words: string) => ({ type: 'text', text: words });

/** `file` is in the scratch folder. */
export function claudeLines(file: string): unknown[] {
  const edit = { file_path: 'notes.txt', old_string: 'a', new_string: 'b' };
  const inputs = {
    Bash: { command: 'true', run_in_background: true },
    Write: { file_path: 'notes.txt', content: 'a' },
    MultiEdit: { ...edit, edits: [edit] },
    Agent: { description: 'Scout', prompt: 'Look' },
    TodoWrite: { todos: [{ content: 'Step', status: 'pending' }] },
    TaskUpdate: { taskId: '1', subject: 'Step', status: 'completed' },
    AskUserQuestion: { questions: [{ question: 'Which?', options: [{ label: 'This' }] }] },
    ExitPlanMode: { plan: 'A plan' },
    mcp__tandem__run: { command: 'true' },
  };
  const details = {
    isAsync: true,
    backgroundTaskId: 'task',
    structuredPatch: [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ['-a', '+b'] }],
  };
  const calls = Object.entries(inputs).flatMap(([name, input]) => {
    const use = { type: 'assistant', message: { content: [{ type: 'tool_use', id: name, name, input }] } };
    const result = {
      type: 'user',
      message: {
        content: [
          {
            type: 'tool_result',
            tool_use_id: name,
            content: [text('state: done, exit_code: 0')],
            is_error: false,
          },
        ],
      },
      tool_use_result: details,
    };
    const ask = {
      type: 'control_request',
      request_id: 'ask',
      request: {
        subtype: 'can_use_tool',
        tool_name: name,
        tool_use_id: name,
        input,
        permission_suggestions: [
          { type: 'addRules', behavior: 'allow', destination: 'session', rules: [{ toolName: name }] },
        ],
      },
    };
    return [
      [use, result],
      [use, ask],
    ];
  });
  const system = (subtype: string, fields: object) => ({ type: 'system', subtype, ...fields });
  const task = (task_type: string, tool_use_id: string) => ({
    task_id: task_type,
    task_type,
    tool_use_id,
    description: 'Work',
    prompt: 'Look',
    is_backgrounded: true,
  });
  return [
    ...calls,
    system('init', {
      session_id: 'only',
      model: 'a-model',
      permissionMode: 'default',
      mcp_servers: [{ name: 'tandem', status: 'failed' }],
    }),
    system('status', { status: 'compacting', permissionMode: 'plan' }),
    system('api_retry', {
      attempt: 1,
      max_retries: 2,
      retry_delay_ms: 5,
      error_status: 529,
      error: 'overloaded',
    }),
    system('commands_changed', { commands: [{ name: 'help', description: 'Helps', argumentHint: 'topic' }] }),
    system('session_state_changed', { state: 'idle' }),
    ...[task('local_bash', 'Bash'), task('local_agent', 'Agent')].map((fields) => [
      system('task_started', fields),
      {
        type: 'assistant',
        parent_tool_use_id: 'Agent',
        agent_id: 'local_agent',
        message: { content: [text('Found')] },
      },
      system('task_notification', {
        ...fields,
        status: 'completed',
        summary: 'exit code 1',
        output_file: file,
      }),
    ]),
    {
      type: 'stream_event',
      event: { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Hel' } },
    },
    { type: 'assistant', message: { content: [text('Hello'), { type: 'thinking', thinking: 'Hm' }] } },
    { type: 'result', is_error: false, total_cost_usd: 1, usage: { input_tokens: 1, output_tokens: 2 } },
    {
      type: 'result',
      is_error: false,
      model_usage_since_last_result: { model: { inputTokens: 1, outputTokens: 2, costUSD: 1 } },
    },
    {
      type: 'result',
      is_error: true,
      result: 'No',
      errors: ['No'],
      api_error_status: 400,
      terminal_reason: 'api_error',
    },
    { type: 'command_lifecycle', command_uuid: 'other', state: 'queued' },
    { type: 'control_cancel_request', request_id: 'ask' },
    { type: 'conversation_reset' },
  ];
}

export function acpLines(): unknown[] {
  const rpc = (fields: object) => ({ jsonrpc: '2.0', ...fields });
  const update = (sessionUpdate: string, fields: object) =>
    rpc({ method: 'session/update', params: { update: { sessionUpdate, ...fields } } });
  const call = {
    toolCallId: 'call',
    title: 'Work',
    kind: 'execute',
    status: 'in_progress',
    rawInput: { command: 'true' },
  };
  const content = [
    { type: 'content', content: text('Done') },
    { type: 'diff', path: 'notes.txt', oldText: 'a', newText: 'b' },
  ];
  return [
    update('agent_message_chunk', { content: text('Hello'), messageId: 'one' }),
    update('agent_thought_chunk', { content: text('Hm') }),
    [
      update('tool_call', call),
      update('tool_call_update', {
        ...call,
        status: 'completed',
        content,
        rawOutput: { exit_code: 1, output: 'No' },
      }),
    ],
    update('tool_call', { ...call, title: 'tandem/run', kind: 'other', status: 'completed', content }),
    update('plan', { entries: [{ content: 'Step', status: 'pending' }] }),
    update('notice', { title: 'Note', description: 'This' }),
    update('available_commands_update', { availableCommands: [{ name: 'help', input: { hint: 'topic' } }] }),
    update('current_mode_update', { currentModeId: 'plan' }),
    update('config_option_update', {
      configOptions: [
        { id: 'mode', category: 'mode', currentValue: 'plan', options: [{ value: 'plan', name: 'Plan' }] },
      ],
    }),
    update('usage_update', { cost: { amount: 1, currency: 'USD' } }),
    rpc({
      id: 'ask',
      method: 'session/request_permission',
      params: { toolCall: call, options: [{ optionId: 'yes', name: 'Yes', kind: 'allow_once' }] },
    }),
    rpc({ method: '$/cancel_request', params: { requestId: 'ask' } }),
    rpc({ id: 'the prompt', result: { stopReason: 'end_turn', usage: { inputTokens: 1, outputTokens: 2 } } }),
    rpc({ id: 'the prompt', error: { code: -32_603, message: 'No', data: { details: 'Not now' } } }),
  ];
}

/** What is printed in one turn. An array among `lines` is a run of them that belong together. */
export function turns(lines: unknown[]): fc.Arbitrary<unknown[]> {
  const run = fc.oneof(...lines.map((line) => damaged(line)));
  return fc.noBias(fc.array(run, { minLength: 4, maxLength: 12 })).map((runs) => runs.flat());
}
