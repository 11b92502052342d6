// Gemini CLI's text interface.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { snakeCase } from 'es-toolkit';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { PANE_VARIABLES } from '@shared/mcp-server';
import { headOf } from '../../files';
import type { LaunchContext, TextInterface } from '../text-interface';
import { followConversation, installHook } from './follow';
import { linkedHomeIn, prepareLinkedHome, settleLinkedHome } from './linked-home';
import { userHome } from './records';

/** Settings as `tandem connect` leaves them. */
const Connected = z.object({
  mcpServers: z.object({ tandem: z.object({ env: z.object({ TANDEM_TOKEN: z.string() }) }) }),
});
const BAD_INPUT_EXIT_CODE = 42;

const isConnected = (context: LaunchContext): boolean =>
  Connected.safeParse(parse(headOf(join(userHome(context), '.gemini', 'settings.json')))).success;
const saying = (prompt: string | undefined): string[] => (prompt ? [`--prompt-interactive=${prompt}`] : []);

export const textInterface: TextInterface = {
  connect(context, { model, mode }) {
    const args = [
      ...(model ? [`--model=${model}`] : []),
      ...(mode ? [`--approval-mode=${snakeCase(mode)}`] : []),
    ];
    if (isConnected(context)) return { args };
    // It keeps a variable named like a token from any server that does not ask for it.
    const env = Object.fromEntries(PANE_VARIABLES.map((name) => [name, `$${name}`]));
    const [own, linked] = [userHome(context), linkedHomeIn(context.dataFolder)];
    prepareLinkedHome(context.system, own, linked, { tandem: { ...context.mcp, env } });
    installHook(context);
    const settle = (): void => settleLinkedHome(context.system, own, linked);
    return {
      args,
      env: { GEMINI_CLI_HOME: linked },
      tend(shell) {
        // Its title changes at each start, turn and question.
        shell.output.screen.onTitle(settle);
        shell.stopped.on(settle);
      },
    };
  },

  begin(prompt) {
    const id = randomUUID();
    return { id, args: ['--session-id', id, ...saying(prompt)] };
  },

  resume: (id, prompt) => ['--resume', id, ...saying(prompt)],

  // The hook that tells is in the linked home, which a connected Gemini does not get.
  follow(context, shell, note) {
    if (isConnected(context)) return false;
    followConversation(context, shell, note);
    return true;
  },

  openingOptions: ['-r', '--resume', '-i', '--prompt-interactive', '--session-id', '-w', '--worktree'],

  emptyBox: /^[ │]+[>*] \0 *(Type your message|Press 'Esc' for NORMAL)/,

  // It restarts itself when a folder is trusted, and after some logins and settings, and then finds its id taken.
  failedToRestart: (code, screen, id) => code === BAD_INPUT_EXIT_CODE && screen.includes(`"${id}"`),
};
