// Agents in their own text interfaces: what a terminal pane runs to start one, or to take up its conversation again.
// The program is started directly, so no shell's quoting stands between a prompt and the agent.
import { messageOf, RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import { type KnownProvider, PROVIDERS } from '@shared/providers';
import { errorCode } from '@system/errors';
import type { System } from '@system/system';
import type { ShellSetup } from '../../terminal/setup/shell-setup';
import type { AgentLaunch, LaunchRequest, TerminalAgents } from '../../workspace/panes/terminal-agents';
import { mcpServer } from '../mcp-server';
import { programOf } from '../program';
import { INTEGRATIONS } from '../providers';
import type { McpSetup, LaunchContext } from '../providers/text-interface';
import { watchForQuestion } from './start-question';

/** An id comes from a program's output or files, and ends up in a path and an argv. */
const CONVERSATION_ID = /^[\da-f][\da-f-]{23,35}$/;

export class TextAgents implements TerminalAgents {
  constructor(
    private readonly system: System,
    private readonly dataFolder: string,
    private readonly shellSetup: ShellSetup,
  ) {}

  launch(pane: PaneId, provider: KnownProvider, request: LaunchRequest): AgentLaunch {
    const { prompt, conversationId } = request;
    const cli = INTEGRATIONS[provider].textInterface;
    const context = this.#context(pane);
    const program = programOf(context, provider);
    const setup = connect(provider, context);
    const found = conversationId ? cli.find(context, conversationId) : undefined;
    const { id, args } = found ? { id: found.id, args: cli.resume(found.id) } : cli.begin(prompt);
    return {
      argv: [...program, ...setup.args, ...(cli.keepGuards ?? []), ...args],
      env: setup.env ?? {},
      conversationId: id,
      resumed: found !== undefined,
      cwd: found?.cwd && this.system.canEnter(found.cwd) ? found.cwd : undefined,
      follow: (shell, note, asking) => {
        setup.tend?.(shell);
        if (cli.startQuestion) watchForQuestion(shell, cli.startQuestion, asking);
        this.follower(pane, provider)(shell, note, asking);
      },
      successor: (shell, code) =>
        !found && id && cli.failedToRestart?.(code, shell.output.screen.text().lines.join(''), id)
          ? this.launch(pane, provider, { ...request, conversationId: id })
          : undefined,
    };
  }

  follower(pane: PaneId, provider: KnownProvider): AgentLaunch['follow'] {
    return (shell, note) =>
      INTEGRATIONS[provider].textInterface.follow?.(this.#context(pane), shell, (current) => {
        if (CONVERSATION_ID.test(current)) note(current);
      });
  }

  /** The file in which the CLI keeps a conversation, once it has begun one. */
  recordOf(pane: PaneId, provider: KnownProvider, conversationId: string): string | undefined {
    return INTEGRATIONS[provider].textInterface.find(this.#context(pane), conversationId)?.file;
  }

  #context(pane: PaneId): LaunchContext {
    return {
      system: this.system,
      dataFolder: this.dataFolder,
      mcp: mcpServer(this.system, this.dataFolder),
      env: this.shellSetup.prepare(pane, [], false).env,
    };
  }
}

function connect(provider: KnownProvider, context: LaunchContext): McpSetup {
  try {
    return INTEGRATIONS[provider].textInterface.connect(context);
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    throw new RequestError(500, `${PROVIDERS[provider].name} could not be connected (${messageOf(error)}).`);
  }
}
