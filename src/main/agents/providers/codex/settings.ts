// The settings that Tandem gives Codex for one run.
import { PANE_VARIABLES } from '@shared/mcp-server';

/** Codex gives up when a required server is late, so this allows for a very busy machine. */
const SERVER_START_SECONDS = 60;

/** By their dotted keys. */
export function settingsFor({ command, args }: { command: string; args: string[] }, more: object): object {
  return {
    'mcp_servers.tandem.command': command,
    'mcp_servers.tandem.args': args,
    'mcp_servers.tandem.env_vars': PANE_VARIABLES,
    'mcp_servers.tandem.enabled': true,
    // Or the first message goes out without the tools, when the server takes a second to start.
    'mcp_servers.tandem.required': true,
    'mcp_servers.tandem.startup_timeout_sec': SERVER_START_SECONDS,
    // A login shell would read the profile again, and with it the person's GitHub token.
    allow_login_shell: false,
    ...more,
  };
}

/**
 * For the text interface. Codex calls `-c` deprecated, but has no other flag that adds a server, and a profile would
 * have to be written among the person's own. Any `-c` also keeps Codex out of its shared background server.
 */
export function asArguments(settings: object): string[] {
  // These values read the same as JSON and as TOML.
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]);
}
