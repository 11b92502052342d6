// Codex's text interface. It chooses a conversation's id itself, and is asked to show that in the terminal's title.
import type { TextInterface } from '../text-interface';
import { threadFields } from './modes';
import { asArguments, settingsFor } from './settings';

/** The title has room for only the start of an id, which is enough to tell it from any other. */
const TITLED_ID = /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]+/;

const operands = (prompt: string | undefined): string[] => (prompt ? ['--', prompt] : []);

export const textInterface: TextInterface = {
  connect({ mcp }, { model, mode }) {
    const { approvalPolicy, sandbox, approvalsReviewer } = threadFields(mode);
    return {
      args: asArguments(
        settingsFor(mcp, {
          'tui.terminal_title': ['app-name', 'thread-id'],
          ...(model && { model }),
          ...(sandbox && {
            approval_policy: approvalPolicy,
            approvals_reviewer: approvalsReviewer,
            sandbox_mode: sandbox,
          }),
        }),
      ),
    };
  },

  begin: (prompt) => ({ id: null, args: operands(prompt) }),

  resume: (id, prompt) => ['resume', id, ...operands(prompt)],

  openingOptions: ['resume', 'fork', '--last', '--all', '-i', '--image'],

  emptyBox: /^[›»] \0\n$/,

  follow(_around, shell, note) {
    shell.output.screen.onTitle((title) => {
      const id = TITLED_ID.exec(title)?.[0];
      if (id) note(id);
    });
    return true;
  },
};
