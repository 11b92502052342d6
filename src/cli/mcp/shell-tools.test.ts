import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { expect, onTestFinished, test } from 'vitest';
import { OwnPane } from './own-pane';
import { addShellTools } from './shell-tools';

test('run needs only a command, and waits 45 seconds unless told otherwise', async () => {
  const server = new McpServer({ name: 'tandem', version: '1' });
  addShellTools(server, new OwnPane(() => 'Test agent'));
  const client = new Client({ name: 'Test agent', version: '1' });
  onTestFinished(() => client.close());
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === 'run')?.inputSchema).toMatchObject({
    required: ['command'],
    properties: { timeout_ms: { default: 45_000 } },
  });
});
