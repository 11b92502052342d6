// The system's Firefox, driven over WebDriver BiDi, because Playwright drives only its own patched build.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { until } from '../../test/support/wait';

/** With no name lookups it can reach nothing of its own accord. The rest keep it from trying. */
const PREFERENCES = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.normandy.enabled': false,
  'app.update.disabledForTesting': true,
  'browser.newtabpage.enabled': false,
  'browser.region.network.url': '',
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
};

export interface FirefoxPage {
  goto(url: string): Promise<void>;
  /** Waits until the first match of the selector has this text. */
  shows(selector: string, text: string): Promise<void>;
  /** Waits for a match of the selector, and clicks its middle with the mouse. */
  click(selector: string): Promise<void>;
  type(text: string): Promise<void>;
  screenshot(): Promise<Buffer>;
  /** Uncaught errors and errors in the console. */
  errors: string[];
}

async function drive(socket: WebSocket): Promise<FirefoxPage> {
  const errors: string[] = [];
  const waiting = new Map<number, (message: any) => void>();
  socket.on('message', (data: Buffer) => {
    const message = JSON.parse(data.toString());
    if (message.params?.level === 'error') errors.push(message.params.text);
    waiting.get(message.id)?.(message);
  });
  const send = (method: string, params: object) =>
    new Promise<any>((resolve, reject) => {
      const id = waiting.size;
      waiting.set(id, ({ result, message }) =>
        result ? resolve(result) : reject(new Error(`${method}: ${message}`)),
      );
      socket.send(JSON.stringify({ id, method, params }));
    });

  await send('session.new', { capabilities: { alwaysMatch: { acceptInsecureCerts: true } } });
  await send('session.subscribe', { events: ['log.entryAdded'] });
  const { context } = await send('browsingContext.create', { type: 'tab' });
  await send('browsingContext.setViewport', { context, viewport: { width: 412, height: 840 } });
  const find = async (selector: string, suffix = '') => {
    const expression = `document.querySelector(${JSON.stringify(selector)})${suffix}`;
    return (await send('script.evaluate', { expression, target: { context }, awaitPromise: false })).result;
  };
  const act = (type: string, actions: object[]) =>
    send('input.performActions', { context, actions: [{ type, id: type, actions }] });

  return {
    errors,
    goto: (url) => send('browsingContext.navigate', { context, url, wait: 'complete' }),
    async shows(selector, text) {
      await until(
        () => find(selector, '?.textContent'),
        ({ value }) => value?.replaceAll('\xa0', ' ').includes(text),
      );
    },
    async click(selector) {
      const { sharedId } = await until(
        () => find(selector),
        (found) => found.sharedId,
      );
      await act('pointer', [
        { type: 'pointerMove', x: 0, y: 0, origin: { type: 'element', element: { sharedId } } },
        { type: 'pointerDown', button: 0 },
        { type: 'pointerUp', button: 0 },
      ]);
    },
    type: (text) =>
      act(
        'key',
        Array.from(text).flatMap((value) => ['keyDown', 'keyUp'].map((type) => ({ type, value }))),
      ),
    screenshot: async () =>
      Buffer.from((await send('browsingContext.captureScreenshot', { context })).data, 'base64'),
  };
}

export async function withFirefox(use: (page: FirefoxPage) => Promise<void>): Promise<void> {
  const profile = mkdtempSync(join(tmpdir(), 'tandem-firefox-'));
  const lines = Object.entries(PREFERENCES).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`,
  );
  writeFileSync(join(profile, 'user.js'), lines.join('\n'));
  const firefox = spawn(
    'firefox-esr',
    ['--headless', '--no-remote', '--profile', profile, '--remote-debugging-port', '0'],
    {
      // The last lets the preferences move the server of its remote settings.
      env: {
        PATH: process.env.PATH,
        HOME: profile,
        MOZ_CRASHREPORTER_DISABLE: '1',
        MOZ_REMOTE_SETTINGS_DEVTOOLS: '1',
      },
      stdio: ['ignore', 'ignore', 'pipe'],
    },
  );
  await once(firefox, 'spawn');
  const exited = once(firefox, 'exit');
  let printed = '';
  firefox.stderr.on('data', (chunk) => (printed += chunk));
  let socket: WebSocket | undefined;
  try {
    const address = await until(
      () => /listening on (ws:\S+)\s/.exec(printed)?.[1],
      Boolean,
      () => `Firefox did not start:\n${printed}`,
    );
    socket = new WebSocket(`${address}/session`);
    await once(socket, 'open');
    await use(await drive(socket));
  } finally {
    socket?.terminate();
    firefox.kill('SIGKILL');
    await exited;
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
