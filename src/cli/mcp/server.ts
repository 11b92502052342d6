// `tandem mcp`: shells and panes as tools, over stdio. Each tool's fields are its operation's, less the ids,
// which the server knows.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { version } from '../../../package.json';
import { addConnectionTool } from './connection-tool';
import { ExtensionTools } from './extension-tools';
import { addJobTools } from './job-tools';
import { OwnPane } from './own-pane';
import { addPaneTools } from './pane-tools';
import { addServiceTools, describeWorktree, ownWorktree } from './service-tools';
import { addShellTools } from './shell-tools';

const INSTRUCTIONS =
  'These tools use a real terminal that the person watches and can type in. Prefer it for commands that are ' +
  'interactive, long-running or may ask for a password, and for those that the person should see. ' +
  "list_panes shows the workspace's other terminals, which you can read, and open_pane starts one of your own.";

export async function serveMcp(): Promise<void> {
  const worktree = await ownWorktree();
  const instructions = worktree ? `${INSTRUCTIONS}\n\n${describeWorktree(worktree)}` : INSTRUCTIONS;
  const server = new McpServer(
    { name: 'tandem', version },
    { instructions, debouncedNotificationMethods: ['notifications/tools/list_changed'] },
  );
  const ownPane = new OwnPane(() => server.server.getClientVersion()?.name ?? 'Agent');
  addShellTools(server, ownPane);
  addPaneTools(server, ownPane);
  addJobTools(server, ownPane);
  addConnectionTool(server, ownPane);
  if (worktree) addServiceTools(server, ownPane, worktree);
  const closed = new AbortController();
  await new ExtensionTools(server, ownPane, closed.signal).follow();
  await server.connect(new StdioServerTransport());
  // A call that is still waiting must not keep the server alive after its client has gone.
  process.stdin.on('end', () => {
    closed.abort();
    void server.close();
  });
}
