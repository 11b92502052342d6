// Fixtures for tests with the real agent CLIs: a scripted model that they are set up to use, and Tandem with no window.
import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { prepareAgentHome } from '../../test/support/models/home';
import { ModelServer } from '../../test/support/models/server';
import { seedDatabase } from '../../test/support/seed-database';
import { until } from '../../test/support/wait';
import { type App, ELECTRON, ROOT } from './app';
import { test as base } from './fixtures';

export function makeProject(app: App): string {
  const folder = join(app.home, 'project');
  mkdirSync(folder);
  return folder;
}

/** Starts a scripted model, and sets the CLIs up to use it and to trust `project`. */
export async function startModel(app: App, project: string): Promise<ModelServer> {
  const model = await ModelServer.start();
  prepareAgentHome(app.home, model.url, [project]);
  return model;
}

/** `project` is a folder that the CLIs trust. Ask for `model` with `unstarted`, and start the app afterwards. */
export const test = base.extend<{ project: string; model: ModelServer }>({
  async project({ unstarted }, use) {
    await use(makeProject(unstarted));
  },
  async model({ unstarted, project }, use) {
    const model = await startModel(unstarted, project);
    await use(model);
    await unstarted.end();
    await model.close();
  },
});

/** Starts what `tandem serve` starts. `app.end` stops it. */
export async function serve(app: App): Promise<void> {
  seedDatabase(app.dataFolder);
  const child = spawn(ELECTRON, [join(ROOT, 'out/main/serve.js')], {
    env: { ...app.env, ELECTRON_RUN_AS_NODE: '1', ELECTRON_OVERRIDE_DIST_PATH: dirname(ELECTRON) },
  });
  let said = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (said += chunk));
  await until(
    () => said,
    (text) => text.includes('is serving'),
  );
  app.connect();
}
