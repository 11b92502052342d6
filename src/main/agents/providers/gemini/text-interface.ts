// Gemini CLI's text interface.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { PANE_VARIABLES } from '@shared/mcp-server';
import { headOf, pathsUnder, stringField } from '../../files';
import type { LaunchContext, TextInterface } from '../text-interface';
import { followConversation, installHook } from './follow';
import { linkedHomeIn, prepareLinkedHome, settleLinkedHome } from './linked-home';

/** Settings as `tandem connect` leaves them. */
const Connected = z.object({
  mcpServers: z.object({ tandem: z.object({ env: z.object({ TANDEM_TOKEN: z.string() }) }) }),
});
const Said = z.object({ type: z.enum(['user', 'gemini']), content: z.string().catch('') });
/** Every conversation opens with a message that Gemini writes in the user's name. */
const USER_MESSAGE = /"type":\s*"user",\s*"content":(?!\[\{"text":"<session_context>)/;
/** A conversation's file is named with this much of its id. */
const SHORT_ID_CHARS = 8;
const BAD_INPUT_EXIT_CODE = 42;

function userHome({ system, dataFolder, env }: LaunchContext): string {
  const chosen = env.GEMINI_CLI_HOME;
  return chosen && chosen !== linkedHomeIn(dataFolder) ? chosen : system.home;
}

export const textInterface: TextInterface = {
  connect(context) {
    const own = userHome(context);
    if (Connected.safeParse(parse(headOf(join(own, '.gemini', 'settings.json')))).success)
      return { args: [] };
    // It keeps a variable named like a token from any server that does not ask for it.
    const env = Object.fromEntries(PANE_VARIABLES.map((name) => [name, `$${name}`]));
    const linked = linkedHomeIn(context.dataFolder);
    prepareLinkedHome(context.system, own, linked, { tandem: { ...context.mcp, env } });
    installHook(context);
    const settle = (): void => settleLinkedHome(context.system, own, linked);
    return {
      args: [],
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
    return { id, args: ['--session-id', id, ...(prompt ? [`--prompt-interactive=${prompt}`] : [])] };
  },

  resume: (id) => ['--resume', id],

  follow: followConversation,

  emptyBox: /^[ │]+[>*] \0 *(Type your message|Press 'Esc' for NORMAL)/,

  startQuestion: /\d\. (Don't trust|Use Gemini API Key)[^]*╯$/,

  // It restarts itself when a folder is trusted, and after some logins and settings, and then finds its id taken.
  failedToRestart: (code, screen, id) => code === BAD_INPUT_EXIT_CODE && screen.includes(`"${id}"`),

  find(context, id) {
    const isIt = (path: string): boolean => {
      const head = path.includes(`-${id.slice(0, SHORT_ID_CHARS)}.json`) ? headOf(path) : '';
      return stringField(head, 'sessionId') === id && USER_MESSAGE.test(head);
    };
    for (const project of pathsUnder(join(userHome(context), '.gemini', 'tmp'))) {
      const file = pathsUnder(join(project, 'chats')).findLast(isIt);
      if (file) return { id, cwd: headOf(join(project, '.project_root')).trim() || undefined, file };
    }
    return undefined;
  },

  wordsIn(entry) {
    const said = Said.safeParse(entry).data;
    return said && (said.type === 'gemini' ? said.content : '');
  },
};
