// Claude Code as a conversation, over its stream-json protocol.
import type { Adapter } from '../adapter';
import { SURE_MODES } from './profile';
import { Session } from './session';

/** Narrower than `--add-dir`, which would allow edits too. A rule's path is a gitignore pattern, from `//`. */
function readRule(folder: string): string {
  const path =
    process.platform === 'win32'
      ? folder.replaceAll('\\', '/').replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`)
      : folder;
  return `Read(/${path.replaceAll(/[\\*?[\]()]/g, '?')}/**)`;
}

export const adapter: Adapter = {
  launch: ({ mcp: { env, ...tandem }, resume, mode, model, attachments }) => ({
    args: [
      '--print',
      '--input-format=stream-json',
      '--output-format=stream-json',
      '--verbose',
      '--include-partial-messages',
      '--forward-subagent-text',
      '--permission-prompt-tool=stdio',
      `--mcp-config=${JSON.stringify({ mcpServers: { tandem } })}`,
      `--settings=${JSON.stringify({ permissions: { allow: [readRule(attachments)] } })}`,
      ...(mode ? [`--permission-mode=${mode}`] : []),
      ...(model ? [`--model=${model}`] : []),
      ...(resume ? [`--resume=${resume}`] : []),
    ],
    // Its servers inherit its environment, which keeps the token out of the arguments.
    env: { ...env, CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1' },
  }),
  announcesJobs: true,
  modes: SURE_MODES,
  connect: (setup, write, events) => new Session(setup, write, events),
};
