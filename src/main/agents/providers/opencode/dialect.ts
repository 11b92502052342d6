// OpenCode's dialect. A command's exit code is in its metadata, and its plan is a tool call like any other.
import { z } from 'zod';
import { type Dialect, plain } from '../acp/dialect';
import { listOf } from '../lenient';
import { ASKING_AGENT } from './config';

const Ran = z.object({ output: z.string(), metadata: z.object({ exit: z.int() }) });
const Todos = z.object({
  todos: listOf(
    z.object({
      content: z.string(),
      status: z.enum(['pending', 'in_progress', 'completed']).catch('pending'),
    }),
  ),
});

export const dialect: Dialect = {
  ...plain,
  agentName: 'OpenCode',
  login: 'opencode auth login',
  logsInBy: () => false,
  modeIds: { default: ASKING_AGENT },
  sendsArgumentsLate: true,
  keepsFailed: true,
  countsTokens: 'request',
  commandEnd({ rawOutput }) {
    const ran = Ran.safeParse(rawOutput).data;
    return ran && { exitCode: ran.metadata.exit, output: ran.output.replace(/\n$/, '') };
  },
  refine({ firstTitle, rawInput }, { kind, diffs }) {
    if (kind === 'edit' && diffs?.length === 1)
      return { title: `Edit ${diffs[0]?.path}`, input: '', output: '' };
    if (firstTitle !== 'todowrite') return undefined;
    const plan = Todos.safeParse(rawInput).data?.todos.map(({ content, status }) => ({
      text: content,
      status,
    }));
    return { kind: 'plan', title: 'Plan', plan, input: undefined, output: undefined };
  },
};
