// A scripted model on loopback, which answers every agent CLI. It imports only Node.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { anthropic } from './anthropic';
import type { Format, Writer } from './format';
import { gemini } from './gemini';
import { openai } from './openai';
import { type ModelRequest, nextSteps, type ScriptStep, type Step, UNSCRIPTED } from './script';

const FORMATS = [anthropic, gemini, openai];

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

async function play(steps: Step[], format: Format, body: object, response: ServerResponse): Promise<void> {
  let writer: Writer | undefined;
  const write = (): Writer => {
    if (!writer) response.writeHead(200, { 'content-type': 'text/event-stream' });
    return (writer ??= format.open((data, event) => {
      response.write(`${event ? `event: ${event}\n` : ''}data: ${JSON.stringify(data)}\n\n`);
    }, body));
  };
  for (const step of steps) {
    if ('fail' in step)
      return sendJson(response, step.fail, format.error(step.fail, step.message ?? 'A scripted failure.'));
    if ('pause' in step) {
      step.pause.reached = true;
      await step.pause.released;
    } else if ('text' in step) write().text([step.text].flat());
    else if ('think' in step) write().think(step.think);
    else write().call(step);
  }
  write().end();
  response.end();
}

export class ModelServer {
  /** Every request for a response, in the order of arrival. */
  readonly requests: ModelRequest[] = [];
  /** The other hosts that a CLI asked for, with this server as its proxy. Each was refused. */
  readonly refused: string[] = [];
  /** Gives the reason for which a request is answered with 400, whatever the script says. */
  objection: (body: string) => string | false = () => false;
  /** Sent with each answer, as a server tells of rate limits. */
  headers: Record<string, string> = {};
  readonly #scripts = new Map<string, ScriptStep[]>();
  readonly #server = createServer((request, response) => {
    this.#answer(request, response).catch((error: unknown) => {
      // A CLI that is ended in the middle of a request is no fault of the script.
      if (request.complete) throw error;
    });
  });

  static async start(): Promise<ModelServer> {
    const model = new ModelServer();
    model.#server.on('connect', (request, socket) => {
      model.refused.push(request.url!);
      socket.destroy();
    });
    await once(model.#server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Answers a user's message that has `marker` anywhere in it with these steps. */
  on(marker: string, ...steps: ScriptStep[]): this {
    this.#scripts.set(marker, steps);
    return this;
  }

  /** The requests, other than asides, in whose conversation a user's message has `marker`. */
  requestsWith(marker: string): ModelRequest[] {
    return this.requests.filter(
      ({ aside, messages }) =>
        !aside && messages.some(({ role, text }) => role === 'user' && text.includes(marker)),
    );
  }

  async close(): Promise<void> {
    this.#server.close().closeAllConnections();
    await once(this.#server, 'close');
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = request.url!.split('?');
    const sent = await readText(request);
    if (/count_?tokens$/i.test(path)) return sendJson(response, 200, { input_tokens: 10, totalTokens: 10 });
    const format = FORMATS.find((candidate) => request.method === 'POST' && candidate.path.test(path));
    if (!format) return sendJson(response, 404, { error: { message: `Nothing is served at ${path}.` } });

    for (const [name, value] of Object.entries(this.headers)) response.setHeader(name, value);
    const body = JSON.parse(sent);
    const messages = format.messages(body);
    const aside = !body.tools?.length;
    this.requests.push({ format: format.name, path, headers: request.headers, body, messages, aside });
    const objection = this.objection(sent);
    if (objection) return sendJson(response, 400, format.error(400, objection));
    const steps = aside ? [{ text: UNSCRIPTED }] : nextSteps(this.#scripts, messages);
    const streamed = body.stream || path.endsWith(':streamGenerateContent');
    // A CLI may try a failed request again with no stream, and that must fail too.
    if (streamed || steps.some((step) => 'fail' in step)) return play(steps, format, body, response);
    const text = steps.flatMap((step) => ('text' in step ? step.text : [])).join('');
    sendJson(response, 200, format.whole(text, body));
  }
}
