// Starts the server as an agent would from its config, and asks it something that changes nothing.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { RoundTrip } from '@shared/api/connect';
import { messageOf, RequestError } from '@shared/errors';
import { version } from '../../../package.json';
import { call, type Endpoint, ownerEndpoint, paneEndpoint } from '../client/instance';
import type { Table } from './format';

const Entry = z.object({
  command: z.string(),
  args: z.array(z.string()),
  cwd: z.string().optional(),
  env: z.record(z.string(), z.coerce.string()),
  env_vars: z.array(z.unknown()).default([]),
});

const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

async function readScreen(client: Client, signal: AbortSignal): Promise<string> {
  const answer = await client.callTool({ name: 'screen', arguments: {} }, undefined, { signal });
  const { isError, content } = CallToolResultSchema.parse(answer);
  if (isError) throw new Error(content.map((part) => (part.type === 'text' ? part.text : '')).join(' '));
  return 'The server started, and read the screen of a shared shell.';
}

/** For the person's own pane, where a tool call would start the shared shell and mark it as joined by an agent. */
async function listTools(client: Client, signal: AbortSignal): Promise<string> {
  const { tools } = await client.listTools(undefined, { signal });
  return `The server listed its ${tools.length} tools, and Tandem accepts the token that it was given.`;
}

/** The server gets only what its entry forwards, which is all that the strictest agent gives it. */
async function askServer(
  saved: Table,
  pane: Endpoint,
  ask: typeof readScreen,
  signal: AbortSignal,
): Promise<string> {
  const { command, args, cwd, env, env_vars } = Entry.parse(saved);
  const outer: NodeJS.ProcessEnv = { ...process.env, TANDEM_URL: pane.url, TANDEM_TOKEN: pane.credential };
  const expand = (text: string): string =>
    text.replaceAll(/\$\{(\w+)(?::-(.*?))?}/g, (_, name: string, other: string = '') => outer[name] ?? other);
  const forwarded = Object.fromEntries([
    ...env_vars.filter((name) => typeof name === 'string').map((name) => [name, outer[name] ?? '']),
    ...Object.entries(env).map(([name, value]) => [name, expand(value)]),
  ]) as Record<string, string>;
  if (forwarded.TANDEM_URL !== pane.url || forwarded.TANDEM_TOKEN !== pane.credential)
    throw new Error('The entry does not forward TANDEM_URL and TANDEM_TOKEN.');

  const transport = new StdioClientTransport({ command, args, cwd, env: forwarded, stderr: 'pipe' });
  let complaint = '';
  transport.stderr?.on('data', (chunk: Buffer) => (complaint += chunk.toString()));
  const client = new Client({ name: 'tandem connect', version });
  try {
    await client.connect(transport, { signal });
    return await ask(client, signal);
  } catch (error) {
    throw new Error(`${messageOf(error)} ${complaint}`.trim(), { cause: error });
  } finally {
    await client.close();
  }
}

/** Left to itself the server would open a pane that stays, so it is lent one. */
async function inBorrowedPane(owner: Endpoint, work: (pane: Endpoint) => Promise<string>): Promise<string> {
  const { block_id: id } = await call(owner, 'panes.create', { view: 'agent', title: 'Connection check' });
  try {
    return await work({ url: owner.url, credential: (await call(owner, 'panes.token', { id })).token });
  } finally {
    await call(owner, 'panes.close', { id });
  }
}

export async function roundTrip(saved: Table): Promise<RoundTrip> {
  const own = paneEndpoint();
  let endpoint: Endpoint;
  try {
    endpoint = own ?? ownerEndpoint();
    await call(endpoint, 'app.openapi', {});
  } catch (error) {
    return { result: error instanceof RequestError ? 'failed' : 'not_running', message: messageOf(error) };
  }
  // Ctrl+C must not leave the borrowed pane behind.
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(new Error('It was interrupted.'));
  for (const name of INTERRUPTS) process.on(name, interrupt);
  try {
    const message = own
      ? await askServer(saved, own, listTools, stop.signal)
      : await inBorrowedPane(endpoint, (pane) => askServer(saved, pane, readScreen, stop.signal));
    return { result: 'passed', message };
  } catch (error) {
    return { result: 'failed', message: messageOf(error) };
  } finally {
    for (const name of INTERRUPTS) process.off(name, interrupt);
  }
}
