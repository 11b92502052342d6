// The tool that puts the shared shell on a host or in a container.
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { operations } from '@shared/api';
import { clip } from './answers';
import type { OwnPane } from './own-pane';
import { addTool } from './tool';

export function addConnectionTool(server: McpServer, ownPane: OwnPane): void {
  addTool(server, {
    name: 'connect',
    description:
      'Start your shared shell on an SSH host or in a container; run "exit" first if it is running elsewhere. For a host or a cluster the person is asked. With no connection, it lists those that are known.',
    input: operations['ptyshell.create'].input.pick({ connection: true, cwd: true }),
    async run(input) {
      if (input.connection) return (await ownPane.connect(input)).news ?? 'Your shell is there already.';
      const known = await ownPane.call('connections.list', {});
      const lines = known.map(({ connection, detail, agent_can_use }) =>
        [connection, detail, !agent_can_use && 'the person is asked'].filter(Boolean).join(', '),
      );
      return clip(lines.join('\n'), 'there are very many');
    },
  });
}
