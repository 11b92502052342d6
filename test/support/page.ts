// A page's end of the channel, over events and posts, for tests that speak its messages themselves.
import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import type { PageKind } from '@shared/channel';
import type { PageMessage } from '@shared/link';
import { applyPatch } from '@shared/patch';
import type { ViewerState } from '@shared/viewer';
import type { Answer, Client } from './client';
import { FeedReader } from './feed-reader';
import { until } from './wait';

export class TestPage {
  readonly stream: FeedReader;
  readonly #client: Client;
  readonly #path: string;
  #sent = 0;

  /** Rejects, with the status in its message, if the stream is refused. */
  static async open(client: Client, kind: PageKind = 'phone', machine?: string): Promise<TestPage> {
    const path = `channel/${randomUUID()}`;
    const stream = await FeedReader.open(
      client,
      `${path}?kind=${kind}${machine ? `&machine=${machine}` : ''}`,
    );
    onTestFinished(() => stream.close());
    await stream.event('state');
    return new TestPage(client, path, stream);
  }

  constructor(client: Client, path: string, stream: FeedReader) {
    this.#client = client;
    this.#path = path;
    this.stream = stream;
  }

  /** A phone's state, with every patch so far. */
  get state(): ViewerState {
    const [first] = this.all('state');
    return this.all('patch').reduce((state, { patch }) => applyPatch(state, patch), first!.state);
  }

  all(type: string): Record<string, any>[] {
    return this.stream.events.filter((event) => event.type === type).map(({ fields }) => fields);
  }

  when(accept: (state: ViewerState) => unknown): Promise<ViewerState> {
    return until(() => this.state, accept);
  }

  /** Sends them in one post, and gives its answer whatever the status. */
  async send(...messages: PageMessage[]): Promise<Answer> {
    const from = this.#sent;
    this.#sent += messages.length;
    const pieces = messages.map((message) => ({ text: JSON.stringify(message) }));
    return this.#client.send('POST', this.#path, { stream: this.all('open')[0]!.stream, from, pieces });
  }

  /** Once it has its answer, everything that was sent down before that has come too. */
  async call(operation: string, input: object = {}): Promise<Record<string, any>> {
    const id = this.#sent;
    await this.send({ type: 'call', id, operation, input });
    const { answer } = (await until(() => this.all('answer').find((each) => each.id === id), Boolean))!;
    await this.send({ type: 'answered', id });
    return answer;
  }
}
