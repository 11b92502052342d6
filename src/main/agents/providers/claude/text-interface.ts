// Claude Code's text interface.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { conversationIn, PROGRAM_STATUS } from '../../../workspace/panes/reports';
import { headOf, stringField } from '../../files';
import type { Keeper } from '../records';
import type { TextInterface } from '../text-interface';
import { configFolder } from './records';
import { stateFiles } from './state-files';

/** Even after `--`, a word such as `update` would run that subcommand. With a space it names none. */
function operands(prompt: string | undefined): string[] {
  return prompt ? ['--', /^[\w-]+$/.test(prompt) ? `${prompt} ` : prompt] : [];
}

function conversationOf(keeper: Keeper, pid: number): string | undefined {
  return stringField(headOf(join(configFolder(keeper), ...stateFiles.stateOf(pid))), 'sessionId');
}

export const textInterface: TextInterface = {
  // Its servers inherit the whole environment, and this one replaces any other of the same name.
  connect: ({ mcp }, { model, mode }) => ({
    args: [
      `--mcp-config=${JSON.stringify({ mcpServers: { tandem: mcp } })}`,
      ...(model ? [`--model=${model}`] : []),
      ...(mode ? [`--permission-mode=${mode}`] : []),
    ],
  }),

  begin(prompt) {
    const id = randomUUID();
    return { id, args: ['--session-id', id, ...operands(prompt)] };
  },

  resume: (id, prompt) => ['--resume', id, ...operands(prompt)],

  openingOptions: [
    '-r',
    '--resume',
    '-c',
    '--continue',
    '--session-id',
    '--fork-session',
    '--from-pr',
    '-w',
    '--worktree',
  ],

  emptyBox: /^[❯>]\s\0\n─/,

  stateFiles,

  conversationOf,

  follow(context, shell, note) {
    shell.output.screen.onOsc(PROGRAM_STATUS, (data) => {
      const id = conversationIn(data) ?? conversationOf(context, shell.pid ?? 0);
      if (id) note(id);
    });
    return true;
  },
};
