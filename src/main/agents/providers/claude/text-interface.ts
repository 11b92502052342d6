// Claude Code's text interface.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { conversationIn, PROGRAM_STATUS } from '../../../workspace/panes/reports';
import { headOf, pathsUnder, stringField } from '../../files';
import type { LaunchContext, TextInterface } from '../text-interface';
import { stateFiles, wordsIn } from './state-files';

function configFolder({ system, env }: LaunchContext): string {
  return env[stateFiles.variable] || join(system.home, stateFiles.folder);
}

/** Even after `--`, a word such as `update` would run that subcommand. With a space it names none. */
function asOperand(prompt: string): string {
  return /^[\w-]+$/.test(prompt) ? `${prompt} ` : prompt;
}

export const textInterface: TextInterface = {
  // Its servers inherit the whole environment, and this one replaces any other of the same name.
  emptyBox: /^[❯>]\s\0\n─/,

  connect: (context) => ({
    args: [`--mcp-config=${JSON.stringify({ mcpServers: { tandem: context.mcp } })}`],
  }),

  begin(prompt) {
    const id = randomUUID();
    return { id, args: ['--session-id', id, ...(prompt ? ['--', asOperand(prompt)] : [])] };
  },

  resume: (id) => ['--resume', id],

  stateFiles,

  find(context, id) {
    for (const project of pathsUnder(join(configFolder(context), 'projects'))) {
      const file = join(project, `${id}.jsonl`);
      const head = headOf(file);
      if (head.includes('"type":"user"')) return { id, cwd: stringField(head, 'cwd'), file };
    }
    return undefined;
  },

  wordsIn,

  follow(context, shell, note) {
    shell.output.screen.onOsc(PROGRAM_STATUS, (data) => {
      const file = join(configFolder(context), ...stateFiles.stateOf(shell.pid ?? 0));
      const id = conversationIn(data) ?? stringField(headOf(file), 'sessionId');
      if (id) note(id);
    });
  },
};
