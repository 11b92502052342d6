// A phone's network, which a test can make lose a call or its answer. It carries the page's WebSocket.
import type { Page } from '@playwright/test';

export interface PhoneNetwork {
  /** The next call of this operation, or its answer, is lost with the connection. With `staysDown` it is until `mend`. */
  lose(what: 'call' | 'answer', operation: string, options?: { staysDown: boolean }): void;
  mend(): void;
  /** Runs `work` while the next call of this operation is on its way. */
  during(operation: string, work: () => Promise<void>): void;
}

/** Call it before the page loads. */
export async function phoneNetwork(phone: Page): Promise<PhoneNetwork> {
  let down = false;
  let next:
    | { operation: string; loses?: string; staysDown?: boolean; work?: () => Promise<void> }
    | undefined;
  await phone.route('**/api/v1/channel/*', (route) => (down ? route.abort() : route.continue()));
  await phone.routeWebSocket(/\/ws\/channel\//, (page) => {
    if (down) return void page.close();
    const server = page.connectToServer();
    let caught: typeof next;
    let broken = false;
    let passing = Promise.resolve();
    const breakOff = () => {
      broken = true;
      down = caught?.staysDown ?? false;
      void Promise.all([page.close(), server.close()]);
    };
    page.onMessage((frame) => {
      passing = passing.then(async () => {
        if (next && frame.includes(next.operation)) {
          [caught, next] = [next, undefined];
          await caught.work?.();
          if (caught.loses === 'call') breakOff();
        }
        if (!broken) server.send(frame);
      });
    });
    server.onMessage((frame) => {
      if (caught?.loses === 'answer' && frame.includes('"type":"answer"')) breakOff();
      if (!broken) page.send(frame);
    });
  });
  return {
    lose: (loses, operation, options) => void (next = { operation, loses, ...options }),
    mend: () => void (down = false),
    during: (operation, work) => void (next = { operation, work }),
  };
}
