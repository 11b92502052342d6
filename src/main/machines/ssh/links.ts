// Shares SSH connections. Opens a link to a host when none has room, and closes it a while after its last use.
import { RequestError } from '@shared/errors';
import type { Ended } from '@system/run';
import type { Launch } from '../../terminal/hooks/inject';
import type { Link, RemoteScript } from '../kind';
import type { Asker } from '../questions';
import { lastWords } from '../run';
import { sendAhead } from '../send-ahead';
import type { Askpass, Ticket } from './askpass';
import { clientOptions, LINK_SCRIPT, masterOptions, SshLink } from './link';
import { newSocket } from './socket';
import { SSH_FAILED } from './ssh';

/** Long enough that closing one pane and opening another asks for no passphrase. */
const LINGER_MS = 60_000;
/** sshd allows ten sessions on a connection unless told otherwise, and the link itself is one. */
const SESSIONS = 9;
const NO_QUESTIONS = '-oBatchMode=yes';

export interface LinkUser {
  /** With none, ssh may ask nothing. */
  ask: Asker | undefined;
  /** Fires when it no longer needs the link. */
  done: AbortSignal;
  launch(script: RemoteScript): Launch;
}

interface Shared {
  host: string;
  users: Set<LinkUser>;
  opening: Promise<SshLink>;
  closing: AbortController;
  open: boolean;
  linger?: NodeJS.Timeout;
}

function because(sentence: string, ended: Ended): string {
  const said = lastWords(ended).replace(/^ssh: /, '');
  return said ? `${sentence} (${said}).` : `${sentence}.`;
}

const withEnv = (launch: Launch, ticket: Ticket | undefined): Launch => ({
  ...launch,
  env: { ...launch.env, ...ticket?.env },
});

export class SshLinks {
  readonly #links = new Set<Shared>();

  constructor(
    private readonly askpass: Askpass,
    /** For the sockets. Nothing where ssh cannot share a connection. */
    private readonly folder: string | undefined,
  ) {}

  isOpen(host: string): boolean {
    return [...this.#links].some((shared) => shared.host === host && shared.open);
  }

  async use(host: string, user: LinkUser): Promise<Link> {
    const link = this.folder ? await this.#join(host, user, this.folder) : undefined;
    const ticket = user.ask && (await this.askpass.issue(host, user.ask));
    if (user.done.aborted) ticket?.cancel();
    user.done.addEventListener('abort', () => ticket?.cancel());
    const options = [...(link ? clientOptions(link.socket.path) : []), ...(user.ask ? [] : [NO_QUESTIONS])];
    const lost = `The connection to ${host} was lost`;
    const launch = (script: RemoteScript): Launch =>
      withEnv(user.launch({ ...script, options: [...options, ...(script.options ?? [])] }), ticket);
    return {
      launch,
      // With no link, sending the script ahead would take a login of its own.
      shorten: async (script) => (link ? sendAhead(launch, script, user.done) : script),
      async whyEnded(code) {
        if (code !== SSH_FAILED) return undefined;
        const ended = await link?.endedJustNow();
        return ended ? because(lost, ended) : `${lost}, or its shell exited with code ${SSH_FAILED}.`;
      },
    };
  }

  stop(): void {
    for (const { closing } of this.#links) closing.abort();
  }

  async #join(host: string, user: LinkUser, folder: string): Promise<SshLink> {
    user.done.throwIfAborted();
    // The last session is kept for work that cannot ask for another login, such as ending what a pane started.
    const room = user.ask ? SESSIONS - 1 : SESSIONS;
    const known = [...this.#links].find((shared) => shared.host === host && shared.users.size < room);
    const shared = known ?? this.#start(host, user, folder);
    const couldAsk = [...shared.users].some(({ ask }) => ask);
    shared.users.add(user);
    clearTimeout(shared.linger);
    user.done.addEventListener('abort', () => {
      shared.users.delete(user);
      if (shared.users.size > 0 || shared.closing.signal.aborted) return;
      if (shared.open) shared.linger = setTimeout(() => shared.closing.abort(), LINGER_MS);
      else shared.closing.abort();
    });
    // An attempt that could ask nothing says nothing about one that can.
    if (known && user.ask && !couldAsk) return shared.opening.catch(() => this.#join(host, user, folder));
    return shared.opening;
  }

  #start(host: string, first: LinkUser, folder: string): Shared {
    const closing = new AbortController();
    const users = new Set<LinkUser>();
    const opening = this.#open(host, first, users, folder, closing);
    const shared: Shared = { host, users, opening, closing, open: false };
    this.#links.add(shared);
    closing.signal.addEventListener('abort', () => {
      clearTimeout(shared.linger);
      this.#links.delete(shared);
    });
    opening.then(
      () => (shared.open = true),
      () => closing.abort(),
    );
    return shared;
  }

  async #open(
    host: string,
    first: LinkUser,
    users: ReadonlySet<LinkUser>,
    folder: string,
    closing: AbortController,
  ): Promise<SshLink> {
    // If the pane that was asked closes, the question goes to the next that waits.
    const ask: Asker = async (question, withdrawn) => {
      for (const user of users) {
        const answer = await user.ask?.(question, withdrawn);
        if (answer) return answer;
      }
      return undefined;
    };
    const ticket = first.ask && (await this.askpass.issue(host, ask));
    try {
      closing.signal.throwIfAborted();
      const socket = newSocket(folder);
      const options = [...masterOptions(socket.path), ...(ticket ? [] : [NO_QUESTIONS])];
      const link = new SshLink(
        withEnv(first.launch({ script: LINK_SCRIPT, tty: false, options }), ticket),
        socket,
      );
      closing.signal.addEventListener('abort', () => link.close());
      void link.ended.then(() => closing.abort());
      const failed = await link.opened;
      if (failed) throw new RequestError(500, because(`Could not connect to ${host}`, failed));
      return link;
    } finally {
      ticket?.cancel();
    }
  }
}
