// Codex's text interface. It chooses a conversation's id itself, and is asked to show that in the terminal's title.
import { basename, join } from 'node:path';
import { z } from 'zod';
import { PANE_VARIABLES } from '@shared/mcp-server';
import { headOf, pathsUnder, stringField } from '../../files';
import type { TextInterface } from '../text-interface';

/** The title has room for only the start of an id, which is enough to tell it from any other. */
const TITLED_ID = /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]+/;
const CONVERSATION_FILE = /^rollout-.*-([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl/;
/** Year, month, day and file. */
const CONVERSATION_DEPTH = 4;
/** Codex gives up when a required server is late, so this allows for a very busy machine. */
const SERVER_START_SECONDS = 60;

const Said = z.object({
  payload: z.object({
    role: z.enum(['user', 'assistant']),
    content: z.array(z.object({ text: z.string().catch('') })),
  }),
});

export const textInterface: TextInterface = {
  // Any `-c` also keeps it out of its shared background server, which would have another pane's variables.
  connect({ mcp: { command, args } }) {
    const settings = {
      'mcp_servers.tandem.command': command,
      'mcp_servers.tandem.args': args,
      'mcp_servers.tandem.env_vars': PANE_VARIABLES,
      'mcp_servers.tandem.enabled': true,
      // Or the first message goes out without the tools, when the server takes a second to start.
      'mcp_servers.tandem.required': true,
      'mcp_servers.tandem.startup_timeout_sec': SERVER_START_SECONDS,
      'tui.terminal_title': ['app-name', 'thread-id'],
    };
    // These values read the same as JSON and as TOML.
    return {
      args: Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]),
    };
  },

  begin: (prompt) => ({ id: null, args: prompt ? ['--', prompt] : [] }),

  resume: (id) => ['resume', id],

  // A login shell would read the profile again, and with it the person's GitHub token.
  keepGuards: ['-c', 'allow_login_shell=false'],

  emptyBox: /^[›»] \0\n$/,

  startQuestion: /\d\. (Trust and continue|Sign in with ChatGPT)[^]*enter (to )?continue.*$/,

  find({ system, env }, start) {
    const folder = join(env.CODEX_HOME || join(system.home, '.codex'), 'sessions');
    for (const path of pathsUnder(folder, CONVERSATION_DEPTH)) {
      const id = CONVERSATION_FILE.exec(basename(path))?.[1];
      if (id?.startsWith(start)) return { id, cwd: stringField(headOf(path), 'cwd'), file: path };
    }
    return undefined;
  },

  wordsIn(entry) {
    const message = Said.safeParse(entry).data?.payload;
    return message && (message.role === 'assistant' ? message.content.map(({ text }) => text).join(' ') : '');
  },

  follow(_around, shell, note) {
    shell.output.screen.onTitle((title) => {
      const id = TITLED_ID.exec(title)?.[0];
      if (id) note(id);
    });
  },
};
