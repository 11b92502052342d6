// A client of a tool instance's WebSocket. It imports only Node and `ws`, so benchmarks can use it.
import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { Client } from '../client.ts';
import { until } from '../wait.ts';

export class ToolSocket {
  readonly socket: WebSocket;
  readonly messages: any[] = [];
  /** 101, or the status with which it was refused. */
  readonly status: Promise<number>;
  readonly closed: Promise<unknown>;
  output = '';

  constructor({ origin, credential }: Client, id: string, headers: Record<string, string> = {}) {
    this.socket = new WebSocket(`${origin.replace('http', 'ws')}/ws/tool-instances/${id}/terminal`, {
      headers: { ...(credential && { 'X-AuthKey': credential }), ...headers },
      rejectUnauthorized: false,
    });
    this.socket.on('message', (data: Buffer, binary) =>
      binary ? (this.output += data.toString()) : this.messages.push(JSON.parse(data.toString())),
    );
    this.closed = new Promise((resolve) => this.socket.on('close', resolve));
    this.status = Promise.race([
      once(this.socket, 'open').then(() => 101),
      once(this.socket, 'unexpected-response').then(([, response]) => response.destroy().statusCode),
    ]);
  }

  type(text: string): void {
    this.socket.send(Buffer.from(text));
  }

  async shows(wanted: RegExp): Promise<RegExpExecArray> {
    return wanted.exec(
      await until(
        () => this.output,
        (text) => wanted.test(text),
      ),
    )!;
  }
}
