// Tandem's MCP server, for the data folder of this instance.
import { mcpCommand } from '@shared/mcp-server';
import { type Host, pathsOf } from '@system/system';

export { PANE_VARIABLES } from '@shared/mcp-server';

export function mcpServer({ host, home }: { host: Host; home: string }): { command: string; args: string[] } {
  return mcpCommand(pathsOf(host).join(home, 'bin', 'tandem'), host.os === 'windows');
}
