// A program whose life a test can see from outside Windows: it listens on a port, and prints which.
import { once } from 'node:events';
import { connect } from 'node:net';

export const LISTENER = `require('net').createServer((socket) => socket.destroy())
  .listen(0, '127.0.0.1', function () { console.log('pid', process.pid, 'port', this.address().port); });`;

export const portIn = (text: string): number => Number(/port (\d+)/.exec(text)![1]);

export async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
