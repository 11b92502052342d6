// What the real CLI cannot be made to say on demand, fed to the adapter as lines.
import { expect, test } from 'vitest';
import type { Request } from '../../../workspace/approvals/approvals';
import type { ProviderEvents } from '../adapter';
import { alwaysOf } from './always';
import { Session } from './session';

function connect(resume: string | null = null) {
  const written: any[] = [];
  const heard: any[][] = [];
  const asked: { request: Request; withdrawn: AbortSignal }[] = [];
  const ask = (request: Request, withdrawn: AbortSignal) => {
    asked.push({ request, withdrawn });
    return new Promise(() => undefined);
  };
  const events = new Proxy({} as ProviderEvents, {
    get: (_, name) => (name === 'ask' ? ask : (...args: unknown[]) => heard.push([name, ...args])),
  });
  const setup = {
    name: 'Claude Code',
    cwd: '/project',
    attachments: '/attachments',
    mcp: { command: '', args: [], env: {} },
    resume,
    mode: null,
  };
  const session = new Session(setup, (message) => written.push(message), events);
  const reply = (fields: object) =>
    session.receive({
      type: 'control_response',
      response: { request_id: written.at(-1).request_id, ...fields },
    });
  return {
    session,
    written,
    asked,
    reply,
    of: (name: keyof ProviderEvents) => heard.filter(([event]) => event === name).map(([, ...args]) => args),
    ready: () => reply({ response: { commands: [] } }),
    stream: (event: object) => session.receive({ type: 'stream_event', event }),
    whole: (...content: object[]) => session.receive({ type: 'assistant', message: { content } }),
    result: (fields = {}) => session.receive({ type: 'result', is_error: false, ...fields }),
    request: (request: object) => session.receive({ type: 'control_request', request_id: 'r', request }),
  };
}

const MESSAGE = { text: 'Hello', inline: [] };

test('text is shown once, whether it was streamed whole, in part or not at all', () => {
  const { stream, whole, of } = connect();
  const delta = (index: number, text: string) =>
    stream({ type: 'content_block_delta', index, delta: { type: 'text_delta', text } });
  delta(0, '\nSame ');
  whole({ type: 'text', text: 'Same' });
  delta(1, 'Cut sh');
  whole({ type: 'text', text: 'Cut short' }, { type: 'text', text: 'Same' });
  const blocks = Map.groupBy(of('text'), ([key]) => key).values();
  expect([...blocks].map((pieces) => pieces.map(([, , more]) => more).join(''))).toEqual([
    '\nSame ',
    'Cut short',
    'Same',
  ]);
});

test('what is unknown is ignored, what is malformed throws, and neither leaves the CLI or the person waiting', () => {
  const { session, request, written, of } = connect();
  session.receive({ type: 'novel' });
  session.receive({ type: 'system', subtype: 'novel' });
  expect(() => session.receive({ type: 'assistant', message: 3 })).toThrow('message');
  request({ subtype: 'novel' });
  expect(() => request({ subtype: 'can_use_tool' })).toThrow('tool_name');
  expect(written.slice(1).map(({ response }) => response.subtype)).toEqual(['error', 'error']);
  expect(() => session.receive({ type: 'result' })).toThrow('is_error');
  expect(of('turnEnded')).toMatchObject([[{ kind: 'error' }]]);
});

test('a message interrupted during the handshake is never sent', () => {
  const { session, ready, written, of } = connect();
  session.send(MESSAGE);
  session.interrupt();
  ready();
  expect(of('turnEnded')).toEqual([['interrupted']]);
  expect(written.map(({ type }) => type)).not.toContain('user');
});

test("a turn of the CLI's own does not end the one that waits behind it", () => {
  const { session, ready, result, written, of } = connect();
  ready();
  session.send(MESSAGE);
  const command_uuid = written.at(-1).uuid;
  session.receive({ type: 'command_lifecycle', command_uuid, state: 'queued' });
  result();
  expect(of('turnEnded')).toEqual([]);
  session.receive({ type: 'command_lifecycle', command_uuid, state: 'started' });
  result();
  expect(of('turnEnded')).toEqual([['done']]);
});

test('a mode that is refused is no longer offered', async () => {
  const { session, ready, reply, of } = connect();
  ready();
  const switched = session.setMode('dontAsk');
  reply({ error: 'Not here.' });
  await expect(switched).rejects.toThrow('Not here.');
  expect(
    of('describe')
      .at(-1)![0]
      .modes.map(({ id }: any) => id),
  ).toEqual(['default', 'acceptEdits', 'plan']);
});

test('with only totals to go by, what was spent before a resume is not counted again', () => {
  const { result, of } = connect('earlier');
  result({ total_cost_usd: 5, usage: { input_tokens: 1, cache_read_input_tokens: 2 } });
  result({ total_cost_usd: 7 });
  expect(of('spent')).toMatchObject([[{ cost_usd: undefined, input_tokens: 3 }], [{ cost_usd: 2 }]]);
});

test("Tandem's run is asked for and shown as a shared command, and the request can be withdrawn", () => {
  const { session, whole, request, asked, of } = connect();
  const [name, input] = ['mcp__tandem__run', { command: 'make' }];
  whole({ type: 'tool_use', id: 't', name, input });
  request({ subtype: 'can_use_tool', tool_name: name, tool_use_id: 't', input });
  expect(asked[0]!.request).toMatchObject({
    summary: 'Claude Code wants to run a command in the shared shell',
    detail: 'make',
  });
  session.receive({ type: 'control_cancel_request', request_id: 'r' });
  expect(asked[0]!.withdrawn.aborted).toBe(true);
  const content = [{ type: 'text', text: 'state: done, exit_code: 2, cwd: /project\n\nNo rule.\n\nStop.' }];
  session.receive({
    type: 'user',
    message: { content: [{ type: 'tool_result', tool_use_id: 't', content }] },
    tool_use_result: content,
  });
  expect(of('tool').at(-1)![1]).toMatchObject({
    shared: true,
    command: 'make',
    status: 'failed',
    exit_code: 2,
    output: 'No rule.\n\nStop.',
  });
});

test('Always accepts only what its label says', () => {
  const rule = {
    type: 'addRules',
    behavior: 'allow',
    rules: [{ toolName: 'WebSearch' }],
    destination: 'userSettings',
  };
  const folder = { type: 'addDirectories', directories: ['/other'], destination: 'session' };
  const mode = { type: 'setMode', mode: 'acceptEdits', destination: 'session' };
  expect(alwaysOf([rule, folder, mode, { type: 'novel', destination: 'session' }], '/project')).toEqual({
    label:
      'allow every use of WebSearch in all your projects from now on, and let it work in /other until Claude Code restarts',
    updates: [rule, folder],
  });
  expect(alwaysOf([{ ...rule, destination: 'novel' }], '/project')).toBeUndefined();
});
