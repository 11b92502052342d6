// One run of an agent that speaks the Agent Client Protocol: the handshake, its one session, and that session's turns.
import type { InitializeRequest, NewSessionRequest, PromptRequest } from '@agentclientprotocol/sdk';
import { messageOf } from '@shared/errors';
import type { Prompt } from '../../attachments/compose';
import type { Accepts } from '../../attachments/prompt';
import { withoutNotes } from '../../notes';
import type { Failure, ProviderSession, ProviderEvents, ProviderSetup, TurnOutcome } from '../adapter';
import { errorFailure, resumeFailure } from '../failures';
import { METHOD_NOT_FOUND, read, Rpc, RpcError } from '../rpc';
import { Controls } from './controls';
import { type Dialect, plain, SERVER } from './dialect';
import { isRefusal, LOGIN_NEEDED, loginFailure, loginsOf, stopFailure } from './failures';
import { Chunk, Created, Greeting, Notification, Opened, PROTOCOL_VERSION, Stopped } from './protocol';
import { Reporter } from './reporter';

export class Session implements ProviderSession {
  readonly #rpc: Rpc;
  readonly #controls: Controls;
  /** The session's id, or nothing if it could not be opened. */
  readonly #opened: Promise<string | undefined>;
  #greeting: Greeting | undefined;
  #dialect: Dialect = plain;
  /** There is none until the first prompt: what comes before is a replay, which the transcript already has. */
  #reporter: Reporter | undefined;
  /** It has a `sessionId` once its prompt has been sent. */
  #turn: { sessionId?: string } | undefined;
  /** The agent has a record of the session. */
  #kept: boolean;
  /** The message that the replay ends with, if it ends with one: an earlier run was stopped before it answered. */
  #dangling: string | undefined;
  /** The replay's last message that had an answer. An agent that outlives a crash may get one which Tandem never saw. */
  #answered: string | undefined;

  constructor(
    private readonly setup: ProviderSetup,
    write: (message: object) => void,
    private readonly events: ProviderEvents,
    dialects: readonly Dialect[],
  ) {
    this.#kept = setup.resume !== null;
    this.#rpc = new Rpc(write, {
      notified: (method, params) => {
        if (method === 'session/update') this.#update(read(Notification, params).update);
      },
      requested: (method, params, withdrawn) => {
        if (method !== 'session/request_permission')
          throw new RpcError(METHOD_NOT_FOUND, `Tandem does not offer ${method}.`);
        return this.#reporting().permit(params, withdrawn);
      },
    });
    this.#controls = new Controls(events, this.#rpc, () => this.#dialect, setup.resume !== null);
    this.#opened = this.#open(dialects)
      .catch((error: unknown) => this.#login(error) ?? errorFailure(`${setup.name} could not start`, error))
      .then((opened) => {
        if (typeof opened === 'string') return opened;
        events.failed(opened);
        return undefined;
      });
  }

  receive(message: object): void {
    this.#rpc.receive(message);
  }

  /** Never a PDF: some agents silently drop an image that comes with one. */
  async accepts(): Promise<Accepts> {
    await this.#opened;
    return { images: this.#greeting?.agentCapabilities?.promptCapabilities?.image === true, pdfs: false };
  }

  send(message: Prompt): void {
    const turn: { sessionId?: string } = {};
    this.#turn = turn;
    void this.#opened.then(async (sessionId) => {
      if (!sessionId || this.#turn !== turn) return;
      turn.sessionId = sessionId;
      // The id is stored only now, since an agent need not keep a session in which nothing was said.
      this.events.conversation(sessionId);
      const reporter = this.#reporting();
      const before = reporter.spoken;
      this.#dangling = this.#answered = undefined;
      let { outcome, refused } = await this.#prompt(sessionId, message);
      // A refusal cannot carry a reason, so that follows as a prompt. Cancelling first makes some agents forget the turn.
      while (reporter.reasons.length > 0 && !reporter.interrupting) {
        const text = reporter.reasons.join('\n');
        reporter.endTurn();
        ({ outcome, refused } = await this.#prompt(sessionId, { text, inline: [] }));
      }
      const keepsIt = this.#dialect.keepsFailed === true;
      if (keepsIt && typeof outcome === 'object') this.#dangling = message.text;
      // An agent may also drop a session whose only messages it has refused, as when it is logged out.
      if (keepsIt || typeof outcome === 'string' || reporter.spoken > 0) this.#kept = true;
      if (!this.#kept) this.events.conversation(null);
      if (reporter.interrupting) return this.#endTurn('interrupted');
      if (!refused) return this.#endTurn(outcome);
      this.#forget();
      // Most agents drop a message that their model refused at once. The protocol has no way to ask them to.
      this.events.refused(refused, !keepsIt && message.inline.length > 0 && reporter.spoken === before);
    });
  }

  /** The protocol has no way to remove a message. Most agents drop one whose request fails, but not one that they died on. */
  async takeBack(_id: string, text: string, repeated: boolean): Promise<boolean> {
    await this.#opened;
    if (this.#dangling !== undefined) return !this.#dangling.includes(text);
    return repeated || this.#answered === undefined || withoutNotes(this.#answered).trim() !== text.trim();
  }

  interrupt(): void {
    const sessionId = this.#turn?.sessionId;
    if (!sessionId || !this.#reporter) return this.#endTurn('interrupted');
    this.#reporter.interrupting = true;
    this.#rpc.notify('session/cancel', { sessionId });
  }

  async setMode(id: string): Promise<void> {
    const sessionId = await this.#opened;
    if (sessionId) await this.#controls.setMode(sessionId, id);
  }

  async setModel(id: string): Promise<void> {
    const sessionId = await this.#opened;
    if (sessionId) await this.#controls.setModel(sessionId, id);
  }

  async #authenticate(methodId: string): Promise<void> {
    const method = loginsOf(this.#dialect, this.#greeting).find(({ id }) => id === methodId);
    this.events.notice(`${method?.name ?? methodId}… If a browser opens, finish there.`);
    await this.#rpc.request('authenticate', { methodId }).catch((error: unknown) => {
      throw new RpcError(LOGIN_NEEDED, messageOf(error));
    });
  }

  async #open(dialects: readonly Dialect[]): Promise<string | Failure> {
    const { name, mode, model, login } = this.setup;
    // No files or terminals are offered: an agent has its own, and the shared shell through MCP.
    const hello: InitializeRequest = { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} };
    const greeting = read(Greeting, await this.#rpc.request('initialize', hello));
    if (greeting.protocolVersion !== PROTOCOL_VERSION)
      throw new Error(
        `it speaks version ${greeting.protocolVersion} of the protocol, and Tandem speaks ${PROTOCOL_VERSION}.`,
      );
    this.#greeting = greeting;
    this.#dialect = dialects.find(({ agentName }) => agentName === greeting.agentInfo?.name) ?? plain;

    if (login) await this.#authenticate(login);
    const session = await this.#createOrResume(greeting);
    if ('kind' in session) return session;
    this.#controls.describe(session);
    const setMode = (id: string): Promise<void> => this.#controls.setMode(session.sessionId, id);
    if (mode && mode !== this.#controls.mode)
      await setMode(mode).catch((error: unknown) =>
        this.events.notice(`${name} did not switch to ${mode}: ${messageOf(error)}`),
      );
    if (model && model !== this.#controls.model && !this.#dialect.takesModelAtLaunch)
      await this.#controls.setModel(session.sessionId, model).catch((error: unknown) => {
        this.events.notice(`${name} did not switch to ${model}: ${messageOf(error)}`);
      });
    const warning = await this.#dialect.warning?.(this.#controls.mode, setMode);
    if (warning) this.events.notice(warning);
    this.#controls.report();
    return session.sessionId;
  }

  async #createOrResume({
    agentCapabilities: can,
  }: Greeting): Promise<(Opened & { sessionId: string }) | Failure> {
    const { name, cwd, mcp, resume: sessionId } = this.setup;
    const env = Object.entries(mcp.env).map(([variable, value]) => ({ name: variable, value }));
    const where: NewSessionRequest = { cwd, mcpServers: [{ ...mcp, name: SERVER, env }] };
    if (sessionId === null) return read(Created, await this.#rpc.request('session/new', where));
    // Only a replay shows whether the agent still holds a message that failed.
    const quietly = can?.sessionCapabilities?.resume && !(this.#dialect.keepsFailed && can.loadSession);
    const method = quietly ? 'session/resume' : can?.loadSession && 'session/load';
    if (!method) return { kind: 'resume', text: `${name} cannot go on with an earlier conversation.` };
    try {
      return { ...read(Opened, (await this.#rpc.request(method, { ...where, sessionId })) ?? {}), sessionId };
    } catch (error) {
      return this.#login(error) ?? resumeFailure(name, messageOf(error));
    }
  }

  async #prompt(
    sessionId: string,
    { text, inline }: Prompt,
  ): Promise<{ outcome: TurnOutcome; refused?: Failure }> {
    const { name } = this.setup;
    try {
      const images = inline.map(({ mime, base64 }) => ({
        type: 'image' as const,
        mimeType: mime,
        data: base64,
      }));
      const request: PromptRequest = { sessionId, prompt: [...images, { type: 'text', text }] };
      const { stopReason, usage } = read(Stopped, await this.#rpc.request('session/prompt', request));
      if (usage) this.events.spent(this.#controls.tokensSpent(usage.inputTokens, usage.outputTokens));
      const said = this.#reporter?.error;
      if (said) throw new RpcError(0, said);
      if (stopReason !== 'cancelled') this.events.answering?.();
      if (stopReason === 'end_turn') return { outcome: 'done' };
      return { outcome: stopReason === 'cancelled' ? 'interrupted' : stopFailure(name, stopReason) };
    } catch (error) {
      const login = this.#login(error);
      const outcome = login ?? errorFailure(`${name} could not answer`, error);
      return {
        outcome,
        refused: !login && (this.#dialect.keepsFailed || isRefusal(error)) ? outcome : undefined,
      };
    }
  }

  #reporting(): Reporter {
    return (this.#reporter ??= new Reporter(this.events, this.#dialect, this.setup.cwd));
  }

  #endTurn(outcome: TurnOutcome): void {
    this.#forget();
    this.events.turnEnded(outcome);
  }

  #forget(): void {
    this.#turn = undefined;
    this.#rpc.withdrawAll();
    this.#reporter?.endTurn();
  }

  #login(error: unknown): Failure | undefined {
    return loginFailure(this.setup.name, error, this.#dialect, this.#greeting);
  }

  #replayed(update: { sessionUpdate: string }): void {
    const text = Chunk.safeParse(update).data?.content ?? '';
    if (update.sessionUpdate === 'user_message_chunk') this.#dangling = (this.#dangling ?? '') + text;
    else if (/^(agent_|tool_call)/.test(update.sessionUpdate) && !this.#dialect.aside?.(text))
      [this.#answered, this.#dangling] = [this.#dangling ?? this.#answered, undefined];
  }

  #update(update: { sessionUpdate: string }): void {
    const mode =
      update.sessionUpdate === 'agent_message_chunk' && this.#dialect.modeIn(read(Chunk, update).content);
    if (mode && this.#controls.switching) return;
    // A model could write the same words, and so choose the mode of the next run. It is silent while a tool runs.
    if (mode && this.#reporter?.usingTool) return this.#controls.report(mode);
    this.#controls.update(update);
    if (this.#reporter) this.#reporter.update(update);
    else this.#replayed(update);
  }
}
