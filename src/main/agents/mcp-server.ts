// Tandem's MCP server, for the data folder of this instance.
import { mcpCommand } from '@shared/mcp-server';
import { type System, pathsOf } from '@system/system';

export function mcpServer(system: System, dataFolder: string): ReturnType<typeof mcpCommand> {
  return mcpCommand(pathsOf(system).join(dataFolder, 'bin', 'tandem'), system.os === 'windows');
}
