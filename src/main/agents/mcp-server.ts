// Tandem's MCP server, as a CLI is told to start it.
import { type Host, pathsOf } from '../platform/host';

/** They tell the server its pane. Only their names are ever written down. */
export const PANE_VARIABLES = ['TANDEM_URL', 'TANDEM_TOKEN', 'TANDEM_PANE'];

export function mcpServer({ host, home }: { host: Host; home: string }): { command: string; args: string[] } {
  const tandem = pathsOf(host).join(home, 'bin', 'tandem');
  // Not every CLI can start a batch file. With `call` first, cmd leaves the quotes around a path alone.
  return host.os === 'windows'
    ? { command: 'cmd', args: ['/d', '/c', 'call', `${tandem}.cmd`, 'mcp'] }
    : { command: tandem, args: ['mcp'] };
}
