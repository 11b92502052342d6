// Agents in their own text interfaces: what a terminal pane runs to start one, or to take up its conversation again.
// The program is started directly, so no shell's quoting stands between a prompt and the agent.
import { messageOf, RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import type { LaunchOptions } from '@shared/launch';
import { type KnownProvider, PROVIDERS } from '@shared/providers';
import { errorCode } from '@system/errors';
import { commandLine } from '@system/paths';
import { loginShell } from '@system/programs';
import type { System } from '@system/system';
import type { ShellSetup } from '../../terminal/setup/shell-setup';
import type { Shell } from '../../terminal/shells/shell';
import type { AgentLaunch, LaunchRequest, TerminalAgents } from '../../workspace/panes/terminal-agents';
import { mcpServer } from '../mcp-server';
import { programOf } from '../program';
import { INTEGRATIONS } from '../providers';
import type { LaunchContext, RunSetup } from '../providers/text-interface';

/** An id comes from a program's output or files, and ends up in a path and an argv. */
const CONVERSATION_ID = /^[\da-f][\da-f-]{23,35}$/;

export class TextAgents implements TerminalAgents {
  /** The agents in these shells do not tell which conversation they are in. */
  readonly unfollowed = new WeakSet<Shell>();

  constructor(
    private readonly system: System,
    private readonly dataFolder: string,
    private readonly shellSetup: ShellSetup,
  ) {}

  launch(pane: PaneId, provider: KnownProvider, request: LaunchRequest): AgentLaunch {
    const { prompt, conversationId, options, cwd } = request;
    const { textInterface: cli, records } = INTEGRATIONS[provider];
    const context = this.contextOf(pane);
    const program = programOf(context, provider);
    const setup = connect(provider, context, { ...options, cwd });
    const found = conversationId ? records.find(context, conversationId) : undefined;
    const { id, args } = found ? { id: found.id, args: cli.resume(found.id, prompt) } : cli.begin(prompt);
    return {
      argv: [...program, ...setup.args, ...(options.args ?? []), ...args],
      env: setup.env ?? {},
      conversationId: id,
      resumed: found !== undefined,
      cwd: found?.cwd && this.system.canEnter(found.cwd) ? found.cwd : undefined,
      follow: (shell, note) => {
        setup.tend?.(shell);
        this.follower(pane, provider)(shell, note);
      },
      successor: (shell, code) =>
        !found && id && cli.failedToRestart?.(code, shell.output.screen.text().lines.join(''), id)
          ? // A conversation that has been kept has had the first message.
            this.launch(pane, provider, {
              options,
              cwd,
              conversationId: id,
              prompt: records.find(context, id) ? undefined : prompt,
            })
          : undefined,
    };
  }

  follower(pane: PaneId, provider: KnownProvider): AgentLaunch['follow'] {
    return (shell, note) => {
      const tells = INTEGRATIONS[provider].textInterface.follow?.(this.contextOf(pane), shell, (current) => {
        if (CONVERSATION_ID.test(current)) note(current);
      });
      if (!tells) this.unfollowed.add(shell);
    };
  }

  /** A pane's own command, as it would be typed. */
  lineOf(argv: readonly string[]): string {
    return commandLine(this.system, loginShell(this.system), argv);
  }

  contextOf(pane: PaneId): LaunchContext {
    return {
      system: this.system,
      dataFolder: this.dataFolder,
      mcp: mcpServer(this.system, this.dataFolder),
      env: this.shellSetup.prepare(pane, [], false).env,
    };
  }
}

function connect(
  provider: KnownProvider,
  context: LaunchContext,
  chosen: LaunchOptions & { cwd: string },
): RunSetup {
  try {
    return INTEGRATIONS[provider].textInterface.connect(context, chosen);
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    throw new RequestError(500, `${PROVIDERS[provider].name} could not be connected (${messageOf(error)}).`);
  }
}
