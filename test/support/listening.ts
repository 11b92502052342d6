// Whether something listens on a loopback port. It imports only Node.
import { once } from 'node:events';
import { connect } from 'node:net';

export function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
