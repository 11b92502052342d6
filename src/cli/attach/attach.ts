// `tandem attach` with no host: this machine's panes, in the terminal that it runs in.
import { constants } from 'node:os';
import { WebSocket } from 'ws';
import { Link } from '@shared/client/link';
import { carryBySocket } from '@shared/client/socket-carrier';
import type { AppState } from '@shared/state';
import { isInPane, ownerEndpoint } from '../client/instance';
import { paneNamed } from '../client/naming';
import { listPanes, type Targeting } from '../client/target';
import { InputReader } from './input';
import { Outer } from './outer';
import { Session } from './session';

/** The address and the key are read again for each try, since a restart changes them. */
function connect(): Link {
  const link = new Link({
    carriers: [
      (stream) => {
        const { url: origin, credential: token } = ownerEndpoint();
        carryBySocket(stream, { Socket: WebSocket, origin, token, kind: 'workspace' });
      },
    ],
    focused: () => true,
  });
  void link.run();
  return link;
}

export async function attachHere({ pane, drawer, workspace }: Targeting): Promise<void> {
  if (isInPane())
    throw new Error(
      'This is a Tandem pane, where an agent could type as you. Attach from a terminal outside Tandem.',
    );
  if (!process.stdin.isTTY || !process.stdout.isTTY)
    throw new Error(
      'Attaching needs a terminal. Through ssh, add -t; in a script, use `tandem read` and `tandem send`.',
    );
  if (pane === undefined && (drawer || workspace !== undefined))
    throw new Error('Name the pane with --pane.');
  const owner = ownerEndpoint();
  // This fails at once, and in words, if Tandem is not running.
  const panes = await listPanes(owner, workspace);
  const first = pane === undefined ? undefined : paneNamed(panes, pane);

  const [link, outer] = [connect(), new Outer()];
  const detach = (code = 0): never => {
    outer.leave();
    if (code === 0) console.log('Detached. Everything goes on running.');
    process.exit(code);
  };
  const begin = (app: AppState): void => {
    process.on('exit', () => outer.leave());
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const)
      process.on(signal, () => detach(128 + constants.signals[signal]));
    outer.take();
    const session = new Session(link, app, outer, detach);
    const reader = new InputReader((typed) => session.take(typed));
    process.stdin
      .setEncoding('utf8')
      .on('data', (text: string) => reader.push(text))
      .resume();
    for (const event of ['end', 'error']) process.stdin.on(event, () => detach(1));
    process.stdout.on('resize', () => session.resized());
    session.show(first?.block_id, drawer);
  };
  const stop = link.messages.on((message) => {
    if (message.type !== 'state') return;
    stop();
    begin(message.state);
  });
}
