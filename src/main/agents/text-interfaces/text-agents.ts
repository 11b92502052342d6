// Agents in their own text interfaces: what a terminal pane runs to start one, or to take up its conversation again.
// The program is started directly, so no shell's quoting stands between a prompt and the agent.
import { messageOf, RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import { type KnownProvider, PROVIDERS } from '@shared/providers';
import { errorCode } from '@system/errors';
import type { System } from '@system/system';
import type { ShellSetup } from '../../terminal/setup/shell-setup';
import type { AgentLaunch, LaunchRequest, TerminalAgents } from '../../workspace/panes/terminal-agents';
import { programOf } from '../program';
import { claude } from '../providers/claude/text-interface';
import { codex } from '../providers/codex/text-interface';
import { gemini } from '../providers/gemini/text-interface';
import type { Connection, Surroundings, TextCli } from './cli';
import { watchForQuestion } from './start-question';

const CLIS: Record<KnownProvider, TextCli> = { claude, codex, gemini };
/** An id comes from a program's output or files, and ends up in a path and an argv. */
const CONVERSATION_ID = /^[\da-f][\da-f-]{23,35}$/;

export class TextAgents implements TerminalAgents {
  readonly #shellSetup: ShellSetup;
  readonly #system: System;
  readonly #dataFolder: string;

  constructor(system: System, dataFolder: string, shellSetup: ShellSetup) {
    this.#shellSetup = shellSetup;
    this.#system = system;
    this.#dataFolder = dataFolder;
  }

  launch(pane: PaneId, provider: KnownProvider, request: LaunchRequest): AgentLaunch {
    const { prompt, conversationId } = request;
    const cli = CLIS[provider];
    const around = this.#around(pane);
    const program = programOf(around, provider);
    const connection = connect(provider, around);
    const found = conversationId ? cli.find(around, conversationId) : undefined;
    const { id, args } = found ? { id: found.id, args: cli.resume(found.id) } : cli.begin(prompt);
    return {
      argv: [...program, ...connection.args, ...(cli.keepGuards ?? []), ...args],
      env: connection.env ?? {},
      conversationId: id,
      resumed: found !== undefined,
      cwd: found?.cwd && this.#system.canEnter(found.cwd) ? found.cwd : undefined,
      follow: (shell, note, asking) => {
        connection.tend?.(shell);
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
      CLIS[provider].follow?.(this.#around(pane), shell, (current) => {
        if (CONVERSATION_ID.test(current)) note(current);
      });
  }

  #around(pane: PaneId): Surroundings {
    return {
      system: this.#system,
      dataFolder: this.#dataFolder,
      env: this.#shellSetup.prepare(pane, [], false).env,
    };
  }
}

function connect(provider: KnownProvider, around: Surroundings): Connection {
  try {
    return CLIS[provider].connect(around);
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    throw new RequestError(500, `${PROVIDERS[provider].name} could not be connected (${messageOf(error)}).`);
  }
}
