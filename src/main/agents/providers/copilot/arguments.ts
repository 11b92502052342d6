// What Copilot CLI is given both as a conversation and in its text interface.

/** Its servers inherit its environment, which keeps the token out of the arguments. */
export function argumentsFor(
  { command, args }: { command: string; args: string[] },
  model?: string | null,
): string[] {
  const mcpServers = { tandem: { type: 'local', command, args, tools: ['*'] } };
  return [
    `--additional-mcp-config=${JSON.stringify({ mcpServers })}`,
    ...(model ? [`--model=${model}`] : []),
  ];
}

/** It would read the login profile again, and with it the person's GitHub token. It has the login environment already. */
export const KEEP_GUARDS = { COPILOT_DISABLE_LOGIN_SHELL_ENV: 'true' };
