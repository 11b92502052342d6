// Keeps the page's client halves in step with the extensions that are on.
import { delay } from 'es-toolkit';
import type { ClientHalf } from 'tandem-extension';
import type { Workbench } from '../../workbench/workbench';
import { Activation } from './activation';
import { listenForStrayErrors, suspect } from './blame';
import { clientApi, type FeatureApi } from './client-api';
import { linked } from './link';

/** How long the first paint waits for client halves. A slower one's panels appear when it is ready. */
const START_WAIT_MS = 2000;

async function evaluate(script: string, activation: Activation): Promise<{ default?: ClientHalf }> {
  try {
    const url = linked(script);
    suspect(url, activation);
    return await import(/* @vite-ignore */ url).finally(() => URL.revokeObjectURL(url));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new Error(`Its client half did not load: ${error.message}. Any JSX must be compiled first.`, {
      cause: error,
    });
  }
}

async function start(activation: Activation, features: FeatureApi): Promise<void> {
  const { name } = activation.extension;
  const { script, styles } = await activation.workbench.client.call('extensions.client', { name });
  if (activation.ended) return;
  const half = await evaluate(script, activation);
  if (activation.ended) return;
  if (typeof half.default !== 'function')
    throw new Error('Its client half has no function as its default export.');
  activation.own(() => {
    const sheet = document.head.appendChild(document.createElement('style'));
    sheet.textContent = styles;
    return () => sheet.remove();
  });
  const cleanUp = await half.default(clientApi(activation, features));
  if (typeof cleanUp !== 'function') return;
  const stop = (): void =>
    void Promise.resolve()
      .then(cleanUp)
      .catch((error: unknown) => activation.fail(error));
  if (activation.ended) stop();
  else activation.own(() => stop);
}

/** Resolves when the extensions that are on now have started, or after `START_WAIT_MS`. */
export async function loadExtensions(workbench: Workbench, features: FeatureApi): Promise<void> {
  const running = new Map<string, Activation>();
  const follow = (): Promise<void>[] => {
    const wanted = workbench.state.app.extensions.filter((one) => one.state === 'on' && one.has_client);
    for (const [name, activation] of running) {
      const { generation } = activation.extension;
      if (wanted.some((one) => one.name === name && one.generation === generation)) continue;
      running.delete(name);
      activation.end();
    }
    return wanted
      .filter(({ name }) => !running.has(name))
      .map((extension) => {
        const activation = new Activation(workbench, extension);
        running.set(extension.name, activation);
        return start(activation, features).catch((error: unknown) => activation.fail(error));
      });
  };
  listenForStrayErrors();
  workbench.store.subscribe(({ app }, before) => {
    if (app.extensions !== before.app.extensions) void Promise.all(follow());
  });
  await Promise.race([Promise.all(follow()), delay(START_WAIT_MS)]);
}
