// One run of Claude Code: its turns, and which part of the adapter each of its messages is for.
import { randomUUID } from 'node:crypto';
import type { Prompt } from '../../attachments/compose';
import type { Accepts } from '../../attachments/prompt';
import type { Failure, ProviderSession, ProviderEvents, ProviderSetup, TurnOutcome } from '../adapter';
import { Background } from './background';
import { Calls } from './calls';
import { Control, type Reply } from './control';
import {
  failureOf,
  isRefusal,
  LOGIN_REFUSALS,
  LOGIN_REFUSED,
  loginFailure,
  failedResume,
  retryNotice,
} from './failures';
import { userMessage } from './message';
import { Meters } from './meters';
import { decide } from './permissions';
import { Profile } from './profile';
import {
  Assistant,
  type Fields,
  Init,
  Lifecycle,
  NotRewound,
  Result,
  Retry,
  Rewound,
  Status,
  StreamEvent,
  Task,
  textIn,
  ToolUse,
  User,
} from './protocol';
import { Spending } from './spending';
import { Subagents } from './subagents';
import { TextBlocks } from './text-blocks';

interface Turn {
  /** The id of its message. There is none if nobody prompted it. */
  uuid?: string;
  /** Its message waits behind a turn that the CLI began by itself at the same moment. */
  queued?: boolean;
  /** It waits for the handshake, and can be interrupted without troubling the CLI. */
  held?: [Prompt, string];
  interrupting?: true;
  /** Its message has files inline, and the model has not answered it yet. */
  showing?: boolean;
  /** The class of error that its last request met. */
  cause?: string;
  /** How many requests in a row were refused for their login. */
  loginRefusals?: number;
}

/** A slash command lays its output out in columns, which Markdown would run together. */
const asPrinted = (text: string): string =>
  /\S {3}/.test(text) && !/^(#|\||```)/m.test(text) ? `\`\`\`\n${text}\n\`\`\`` : text;

export class Session implements ProviderSession {
  readonly #control: Control;
  readonly #profile: Profile;
  readonly #text: TextBlocks;
  readonly #calls: Calls;
  readonly #subagents: Subagents;
  readonly #spending: Spending;
  readonly #meters: Meters;
  readonly #background: Background;
  /** What to call when each interjected message is read, by its uuid. */
  readonly #unread = new Map<string, () => void>();
  readonly #handshake = Promise.withResolvers<void>();
  #turn: Turn | undefined;
  #ready = false;
  #toldOfTools = false;

  constructor(
    private readonly setup: ProviderSetup,
    private readonly write: (message: object) => void,
    private readonly events: ProviderEvents,
  ) {
    const calls = new Calls(setup.cwd, events);
    this.#calls = calls;
    this.#control = new Control(write, (asked, withdrawn) => {
      const asker = this.#subagents.working(asked.agent_id);
      return decide(asked, withdrawn, {
        setup,
        events,
        calls: asker?.calls ?? calls,
        subagent: asker?.label,
      });
    });
    this.#subagents = new Subagents(setup, this.#control, events);
    this.#background = new Background(this.#control, events);
    this.#profile = new Profile(this.#control, events);
    this.#text = new TextBlocks((key, kind, more) => {
      calls.movedOn();
      events.text(key, kind, more);
    });
    this.#spending = new Spending(setup.resume !== null);
    this.#meters = new Meters(events);
    // Without the affordance, an interrupt also kills the subagents.
    this.#control.request({ subtype: 'initialize', perTaskStopAffordance: true }, ({ error, response }) => {
      if (error !== undefined)
        return events.failed({ kind: 'error', text: `${setup.name} refused to start.`, detail: error });
      this.#ready = true;
      this.#handshake.resolve();
      if (this.#turn?.held) this.send(...this.#turn.held);
      this.#profile.initialized(response);
    });
  }

  async accepts(): Promise<Accepts> {
    await this.#handshake.promise;
    return { images: true, pdfs: true };
  }

  send(message: Prompt, uuid: string = randomUUID()): void {
    this.#turn = this.#ready ? { uuid, showing: message.inline.length > 0 } : { held: [message, uuid] };
    if (this.#ready) this.write({ ...userMessage(message), uuid });
  }

  async takeBack(uuid: string): Promise<boolean> {
    await this.#handshake.promise;
    const { response } = await new Promise<Reply>((resolve) => this.#rewind(uuid, resolve));
    return !NotRewound.safeParse(response).success;
  }

  interject(text: string, read: () => void): boolean {
    if (!this.#turn || this.#turn.held) return false;
    const uuid = randomUUID();
    this.#unread.set(uuid, read);
    this.write({ ...userMessage({ text, inline: [] }), uuid });
    return true;
  }

  interrupt(): void {
    if (!this.#turn || this.#turn.held) return this.#end('interrupted');
    this.#turn.interrupting = true;
    this.#control.request({ subtype: 'interrupt' });
  }

  setMode(id: string): Promise<void> {
    return this.#profile.setMode(id);
  }

  setModel(id: string): Promise<void> {
    return this.#profile.setModel(id);
  }

  explainExit(stderr: string): Failure | undefined {
    return this.setup.resume === null ? undefined : failedResume(this.setup.name, stderr);
  }

  receive(message: Fields): void {
    this.#background.receive(message);
    switch (message.type) {
      case 'stream_event': {
        const { parent_tool_use_id, event } = StreamEvent.parse(message);
        return parent_tool_use_id ? undefined : this.#text.stream(event);
      }
      case 'assistant':
        return this.#assistant(Assistant.parse(message));
      case 'user': {
        const line = User.parse(message);
        if (line.parent_tool_use_id) return this.#subagents.user(line);
        return this.#calls.finish(line, this.#turn?.interrupting ?? false);
      }
      case 'result':
        return this.#result(message);
      case 'system':
        return this.#system(message);
      case 'command_lifecycle':
        return this.#lifecycle(message);
      case 'rate_limit_event':
        return this.#meters.limited(message);
      case 'conversation_reset':
        this.#meters.emptied();
        this.#calls.cleared();
        return this.events.notice('Cleared. The agent does not know what came before.');
      case 'control_request':
        return this.#control.asked(message);
      case 'control_response':
        return this.#control.replied(message);
      case 'control_cancel_request':
        return this.#control.withdrawn(message);
      default:
    }
  }

  #system(message: Fields): void {
    switch (message.subtype) {
      case 'init':
        return this.#init(Init.parse(message));
      case 'status': {
        const { status, permissionMode } = Status.parse(message);
        if (permissionMode) this.#profile.modeIs(permissionMode);
        return this.#notice(status === 'compacting' && 'Summarising the conversation to make room…');
      }
      case 'compact_boundary':
        this.#meters.emptied();
        return this.#notice('Compacted. The agent has a summary of what came before.');
      case 'api_retry':
        return this.#retrying(Retry.parse(message));
      case 'informational':
      case 'model_fallback':
      case 'model_refusal_fallback':
        return this.#notice(textIn(message.content));
      case 'commands_changed':
        return this.#profile.commandsChanged(message);
      case 'session_state_changed':
        return this.#subagents.stateIs(message.state);
      case 'task_started':
        return this.#subagents.started(Task.parse(message));
      case 'task_notification':
        this.#calls.taskEnded(Task.parse(message));
        return this.#subagents.taskEnded(Task.parse(message));
      default:
    }
  }

  /** The CLI sends `init` at the start of every turn. */
  #init(init: Init): void {
    this.events.conversation(init.session_id);
    this.#profile.turnStarted(init);
    if (!this.#turn) this.events.turnStarted();
    this.#turn ??= {};
    // An interrupt that arrives before its turn has begun finds nothing to stop.
    if (this.#turn.interrupting) this.interrupt();
    if (this.#toldOfTools) return;
    this.#toldOfTools = init.mcp_servers.some(({ name, status }) => name === 'tandem' && status === 'failed');
    if (this.#toldOfTools)
      this.#notice("Tandem's tools did not start, so the agent cannot use the shared shell.");
  }

  /** The CLI would try a refused login again for minutes, so the turn is stopped, and reported as failed. */
  #retrying(retry: Retry): void {
    const turn = this.#turn;
    if (!turn || retry.error !== LOGIN_REFUSED) return this.#notice(retryNotice(retry));
    turn.loginRefusals = (turn.loginRefusals ?? 0) + 1;
    if (turn.loginRefusals >= LOGIN_REFUSALS) this.#control.request({ subtype: 'interrupt' });
  }

  #lifecycle(message: Fields): void {
    const { command_uuid, state } = Lifecycle.parse(message);
    if (state !== 'queued') {
      this.#unread.get(command_uuid)?.();
      this.#unread.delete(command_uuid);
    }
    if (this.#turn?.uuid !== command_uuid) return;
    if (this.#turn.queued && state === 'cancelled') this.#end('interrupted');
    else this.#turn.queued = state === 'queued';
  }

  #assistant(line: Assistant): void {
    const { parent_tool_use_id, message, error, local_command_source } = line;
    if (parent_tool_use_id) return this.#subagents.assistant(line);
    if (this.#turn) this.#turn.cause = error ?? undefined;
    // The turn's result reports the same error.
    if (error) return;
    this.#meters.answered(message);
    if (this.#turn && !this.#turn.queued) {
      this.#turn.showing = false;
      this.#turn.loginRefusals = 0;
      this.events.answering?.();
    }
    for (const block of message.content as Fields[]) {
      const text = textIn(block.text);
      if (block.type === 'text') this.#text.whole('assistant', local_command_source ? asPrinted(text) : text);
      if (block.type === 'thinking') this.#text.whole('thinking', textIn(block.thinking));
      if (block.type !== 'tool_use') continue;
      const call = ToolUse.parse(block);
      if (call.name === 'ExitPlanMode') this.#text.whole('assistant', textIn(call.input.plan));
      this.#calls.start(call);
    }
  }

  #result(message: Fields): void {
    const { name } = this.setup;
    const { data: result, error } = Result.safeParse(message);
    if (!result) {
      this.#end({ kind: 'error', text: `${name} ended its turn in a way that Tandem does not understand.` });
      throw error;
    }
    const unresumed = this.explainExit(result.errors.join('\n'));
    if (unresumed) return this.events.failed(unresumed);
    if (result.startup_failure_reason) return this.events.failed(failureOf(name, result, undefined));
    this.events.spent(this.#spending.since(result));
    this.#meters.ended(result);
    if (result.local_command === 'model') this.#profile.askModel(true);
    if (this.#turn?.queued) return this.#calls.turnEnded();
    if (result.terminal_reason?.startsWith('aborted')) {
      const { interrupting, loginRefusals = 0 } = this.#turn ?? {};
      return this.#end(!interrupting && loginRefusals >= LOGIN_REFUSALS ? loginFailure(name) : 'interrupted');
    }
    if (!result.is_error) return this.#end('done');
    const failure = failureOf(name, result, this.#turn?.cause);
    if (!isRefusal(result, this.#turn?.cause)) return this.#end(failure);
    if (this.#turn?.showing) return this.#dropRefused(this.#turn, failure);
    this.#forget(false);
    this.events.refused(failure, false);
  }

  /** The CLI drops a refused file only if it knows the refusal's wording. Else every later request would have it. */
  #dropRefused(turn: Turn, failure: Failure): void {
    this.#rewind(turn.uuid, (reply) => {
      if (this.#turn !== turn) return;
      this.#forget(false);
      this.events.refused(failure, Rewound.safeParse(reply.response).success);
    });
  }

  /** Removes a message, and all that follows it, from what the model is sent. Jobs and subagents go on. */
  #rewind(uuid: string | undefined, replied: (reply: Reply) => void): void {
    this.#control.request({ subtype: 'rewind_conversation', target_message_uuid: uuid }, replied);
  }

  #end(outcome: TurnOutcome): void {
    this.#forget(outcome === 'done');
    this.events.turnEnded(outcome);
  }

  #forget(done: boolean): void {
    this.#turn = undefined;
    this.#text.forget();
    this.#calls.turnEnded();
    if (!done) this.#subagents.release();
  }

  #notice(text: string | false | undefined): void {
    if (text) this.events.notice(text);
  }
}
