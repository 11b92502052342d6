// Tandem's MCP server, for the data folder of this instance.
import { mcpCommand } from '@shared/mcp-server';
import { type System, pathsOf } from '@system/system';

export { PANE_VARIABLES } from '@shared/mcp-server';

export function mcpServer({ system, dataFolder }: { system: System; dataFolder: string }): {
  command: string;
  args: string[];
} {
  return mcpCommand(pathsOf(system).join(dataFolder, 'bin', 'tandem'), system.os === 'windows');
}
