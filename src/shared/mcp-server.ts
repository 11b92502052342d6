// Tandem's MCP server, as an agent CLI is told to start it.

/** They tell the server its pane. Only their names are ever written down. */
export const PANE_VARIABLES = ['TANDEM_URL', 'TANDEM_TOKEN', 'TANDEM_PANE'];

/** `tandem` is the command's path in the data folder, without the extension that it has on Windows. */
export function mcpCommand(tandem: string, windows: boolean): { command: string; args: string[] } {
  // Not every CLI can start a batch file. With `call` first, cmd leaves the quotes around a path alone.
  return windows
    ? { command: 'cmd', args: ['/d', '/c', 'call', `${tandem}.cmd`, 'mcp'] }
    : { command: tandem, args: ['mcp'] };
}
