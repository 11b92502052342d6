// Agents in their own text interfaces: what a terminal pane runs to start one, or to take up its conversation again.
// The program is started directly, so no shell's quoting stands between a prompt and the agent.
import { messageOf, RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import { KnownProvider, PROVIDERS } from '@shared/providers';
import { errorCode } from '@system/errors';
import type { System } from '@system/system';
import type { ShellSetup } from '../../terminal/setup/shell-setup';
import type { Shell } from '../../terminal/shells/shell';
import { programOf } from '../program';
import { claude } from '../providers/claude/text-interface';
import { codex } from '../providers/codex/text-interface';
import { gemini } from '../providers/gemini/text-interface';
import type { Connection, Surroundings, TextCli } from './cli';
import { watchForQuestion } from './start-question';

export interface AgentLaunch {
  argv: string[];
  env: Record<string, string>;
  conversationId: string | null;
  /** It takes up an earlier conversation. */
  resumed: boolean;
  /** Where it must start, if that matters. */
  cwd: string | undefined;
  /** `asking` hears of questions about trust or a login. */
  follow: (shell: Shell, note: (conversationId: string) => void, asking: (asks: boolean) => void) => void;
  /** What to start in its place, if it exited only because it could not restart itself. */
  successor(shell: Shell, code: number): AgentLaunch | undefined;
}

interface LaunchRequest {
  prompt: string | undefined;
  conversationId: string | null;
}

const CLIS: Record<KnownProvider, TextCli> = { claude, codex, gemini };
/** An id comes from a program's output or files, and ends up in a path and an argv. */
const CONVERSATION_ID = /^[\da-f][\da-f-]{23,35}$/;

export function knownProvider(provider: string): KnownProvider {
  const { data } = KnownProvider.safeParse(provider);
  if (data) return data;
  const known = KnownProvider.options.join(', ');
  throw new RequestError(400, `provider: ${JSON.stringify(provider)} is not one of ${known}.`);
}

export class TextAgents {
  readonly #shellSetup: ShellSetup;
  readonly #system: System;
  readonly #dataFolder: string;

  constructor(system: System, dataFolder: string, shellSetup: ShellSetup) {
    this.#shellSetup = shellSetup;
    this.#system = system;
    this.#dataFolder = dataFolder;
  }

  /** A conversation that the CLI has not kept gives way to a new one. */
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

  /** For an agent that is already running, as one in a durable shell is after a restart. */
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
