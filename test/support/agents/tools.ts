// How each real CLI's model does the things that every agent does, and what each is known not to report.
import type { KnownProvider } from '../../../src/shared/providers/index.ts';
import type { Step } from '../models/script';

export interface Tools {
  name: string;
  /** A command that changes something, so that the mode which asks first asks. */
  command(line: string): Step;
  /** Replaces a file's line `one` with `two`. */
  edit(path: string): Step[];
  /** A plan with the one step `Look`, if it has a tool for that which it reports. */
  plan?: Step[];
  /** Two of its models, by the name that chooses each and a part of the one that its server is then sent. */
  models: [string, string][];
  hidesExitCodes?: true;
  /** The arguments that have it answer one message with no interface. */
  once(prompt: string): string[];
}

export const TOOLS: Record<KnownProvider, Tools> = {
  claude: {
    name: 'Claude Code',
    command: (command) => ({ tool: 'Bash', input: { command } }),
    edit: (file_path) => [
      { tool: 'Read', input: { file_path } },
      { tool: 'Edit', input: { file_path, old_string: 'one', new_string: 'two' } },
    ],
    plan: [{ tool: 'TaskCreate', input: { subject: 'Look', description: 'Look' } }],
    models: [
      ['haiku', 'haiku'],
      ['sonnet', 'sonnet'],
    ],
    once: (prompt) => ['--print', prompt],
  },
  codex: {
    name: 'Codex',
    command: (cmd) => ({
      tool: 'exec_command',
      input: { cmd, sandbox_permissions: 'require_escalated', justification: 'It writes a file.' },
    }),
    edit: (path) => [
      {
        tool: 'exec_command',
        input: {
          cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Update File: ${path}\n@@\n-one\n+two\n*** End Patch\nEND`,
        },
      },
    ],
    plan: [{ tool: 'update_plan', input: { plan: [{ step: 'Look', status: 'pending' }] } }],
    models: [
      ['scripted-small', 'scripted-small'],
      ['scripted-large', 'scripted-large'],
    ],
    once: (prompt) => ['exec', '--skip-git-repo-check', prompt],
  },
  gemini: {
    name: 'Gemini CLI',
    command: (command) => ({ tool: 'run_shell_command', input: { command } }),
    edit: (file_path) => [{ tool: 'write_file', input: { file_path, content: 'two\n' } }],
    models: [
      ['gemini-2.5-flash', 'flash'],
      ['gemini-2.5-pro', 'pro'],
    ],
    hidesExitCodes: true,
    once: (prompt) => ['--prompt', prompt],
  },
  copilot: {
    name: 'Copilot CLI',
    command: (command) => ({ tool: 'bash', input: { command, description: 'Try it' } }),
    edit: (path) => [{ tool: 'edit', input: { path, old_str: 'one', new_str: 'two' } }],
    models: [
      ['claude-haiku-4.5', 'haiku'],
      ['claude-opus-4.5', 'opus'],
    ],
    once: (prompt) => ['--prompt', prompt],
  },
  opencode: {
    name: 'OpenCode',
    command: (command) => ({ tool: 'bash', input: { command, description: 'Try it' } }),
    edit: (filePath) => [
      { tool: 'read', input: { filePath } },
      { tool: 'edit', input: { filePath, oldString: 'one', newString: 'two' } },
    ],
    plan: [
      { tool: 'todowrite', input: { todos: [{ content: 'Look', status: 'pending', priority: 'high' }] } },
    ],
    models: [
      ['anthropic/claude-haiku-4-5', 'haiku'],
      ['anthropic/claude-sonnet-4-5', 'sonnet'],
    ],
    once: (prompt) => ['run', prompt],
  },
};
