// Copilot CLI's dialect. It writes its own remarks and failures as if the model had said them, and a command's exit code
// at the end of its output.
import { type Dialect, plain } from '../acp/dialect';

const MODE = 'https://agentclientprotocol.com/protocol/session-modes#';
const COMMAND_END = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d{1,10})>$/;
/** The path of a file that it has just made, which the edit's card shows already. */
const ONLY_A_PATH = /^(\/|[a-z]:\\)/i;

export const dialect: Dialect = {
  ...plain,
  agentName: 'Copilot',
  login: 'copilot login',
  modeIds: { default: `${MODE}agent`, plan: `${MODE}plan`, autopilot: `${MODE}autopilot` },
  keepsFailed: true,
  countsTokens: 'run',
  takesModelAtLaunch: true,
  aside(chunk) {
    const [, kind, text = ''] = /^(Info|Warning|Error): (.+)$/s.exec(chunk) ?? [];
    if (kind === 'Error') return { error: text };
    return kind ? { notice: ONLY_A_PATH.test(text) ? '' : text } : undefined;
  },
  commandEnd({ output = '' }) {
    const end = COMMAND_END.exec(output);
    return end ? { exitCode: Number(end[1]), output: output.slice(0, end.index) } : undefined;
  },
  // Its title for a command is the model's description of it, and for an edit it has the whole path or none.
  refine(_call, { kind, command, diffs }) {
    if (kind === 'command' && command) return { title: command };
    return diffs?.length === 1 ? { title: `Edit ${diffs[0]?.path}` } : undefined;
  },
};
