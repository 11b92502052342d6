// The pane that the MCP server works in. Tools are only ever given a pane's token, never the owner's key.
import type { CallName, Input, Output } from '@shared/api';
import { LOCAL } from '@shared/connection';
import { RequestError } from '@shared/errors';
import type { ShellId } from '@shared/ids';
import { call, type Endpoint, ownerEndpoint, paneEndpoint } from '../client/instance';
import { openVisiblePane } from '../client/target';

export interface Joined {
  endpoint: Endpoint;
  shell_id: ShellId;
  /** To be said before the tool's own answer, when the shell is not the one used last. */
  news: string | undefined;
  /** It is on another machine than the one used last. */
  moved?: boolean;
}

type Place = Pick<Input<'ptyshell.create'>, 'connection' | 'cwd'>;

export class OwnPane {
  readonly #given = paneEndpoint();
  #opened: Promise<Endpoint> | undefined;
  #shell: ShellId | undefined;
  #connection = LOCAL;

  constructor(private readonly clientName: () => string) {}

  /** Where the shell that was used last is. */
  get connection(): string {
    return this.#connection;
  }

  /** With `fresh`, a shell that has exited is replaced. Without, it is kept, so that its last output can be read. */
  join(fresh: boolean): Promise<Joined> {
    return this.asAgent((endpoint) => this.#join(endpoint, fresh));
  }

  connect(place: Place): Promise<Joined> {
    return this.asAgent((endpoint) => this.#join(endpoint, true, place));
  }

  call<N extends CallName>(name: N, input: Input<N>, signal?: AbortSignal): Promise<Output<N>> {
    return this.asAgent((endpoint) => call(endpoint, name, input, signal));
  }

  /** Calls with the pane's token. */
  async asAgent<T>(work: (endpoint: Endpoint) => Promise<T>): Promise<T> {
    try {
      return await work(this.#given ?? (await this.#ownPane()));
    } catch (error) {
      if (!(error instanceof RequestError) || error.status !== 401) throw error;
      if (this.#given)
        throw new Error('The Tandem pane that this agent was started in has been closed.', { cause: error });
      // The person closed the pane that was opened for this server.
      this.#opened = undefined;
      return work(await this.#ownPane());
    }
  }

  async #join(endpoint: Endpoint, fresh: boolean, place: Place = {}): Promise<Joined> {
    const last = this.#shell;
    if (last && !fresh) {
      const { running, exit_code } = await call(endpoint, 'ptyshell.status', { shell_id: last });
      if (running || exit_code !== undefined) return { endpoint, shell_id: last, news: undefined };
    }
    const { shell_id, pane_title, connection, ...joined } = await call(endpoint, 'ptyshell.create', place);
    if (shell_id === this.#shell) return { endpoint, shell_id, news: undefined };
    this.#shell = shell_id;
    const moved = this.#connection !== connection;
    this.#connection = connection;
    const shell =
      joined.shell + (connection !== LOCAL ? ` on ${connection}` : moved ? ' on this machine' : '');
    const where = `the Tandem pane ${JSON.stringify(pane_title)}`;
    const news = last
      ? `This is a fresh ${shell} in ${where}: the earlier directory and variables are gone.`
      : this.#given
        ? `Joined the shared ${shell} of ${where}. The person sees it in that pane's drawer.`
        : `This agent was not started in Tandem, so ${where} was opened for it, with a shared ${shell}.`;
    return { endpoint, shell_id, news, moved: moved && last !== undefined };
  }

  /** The owner's key is read for this alone, and is not kept. */
  #ownPane(): Promise<Endpoint> {
    const open = async (): Promise<Endpoint> => {
      const owner = ownerEndpoint();
      const { block_id: id } = await openVisiblePane(owner, this.clientName().slice(0, 100));
      return { url: owner.url, credential: (await call(owner, 'panes.token', { id })).token, pane: id };
    };
    this.#opened ??= open().catch((error: unknown) => {
      this.#opened = undefined;
      throw error;
    });
    return this.#opened;
  }
}
