// For tests that each build on the one before, such as the turns of one conversation. They run in order on one app,
// and a failure skips the rest.
import type { Browser } from '@playwright/test';
import type { ModelServer } from '../../test/support/models/server';
import { makeProject, startModel } from './agents';
import { App } from './app';
import { closeContexts } from './browser';
import { expect, test } from './fixtures';
import { startPuppet } from './puppet';

export interface Given {
  /** Prepared but not started. */
  app: App;
  /** Runs `cleanUp` once the story is over and the app has ended. */
  later: (cleanUp: () => unknown) => void;
  /** The `model` and `project` of `agents.ts`, kept for the whole story. */
  withModel: () => Promise<{ model: ModelServer; project: string }>;
  /** The `chromium` fixture, whose pages stay open for the whole story. */
  withChromium: () => Promise<Browser>;
  /** Starts a puppet, and writes `settings` with it as the provider `puppet`. */
  withPuppet: (settings?: object) => ReturnType<typeof startPuppet>;
}

/**
 * Makes a story of the file, or of the `describe` that calls it. `setUp` runs before the first test, and the function
 * returned here gives each test its result. The tests must not ask for the `app` fixture, which would start another.
 */
export function story<Scene>(setUp: (given: Given) => Promise<Scene>): () => Scene {
  let app: App;
  let scene: Scene;
  const cleanUps: (() => unknown)[] = [];
  const later: Given['later'] = (cleanUp) => void cleanUps.unshift(cleanUp);
  const withModel: Given['withModel'] = async () => {
    const project = makeProject(app);
    const model = await startModel(app, project);
    later(() => model.close());
    return { model, project };
  };
  const withPuppet: Given['withPuppet'] = async (settings) => {
    const puppet = await startPuppet();
    later(() => puppet.close());
    app.writeSettings({ ...settings, 'agents.acp': { puppet: puppet.command } });
    return puppet;
  };

  test.describe.configure({ mode: 'serial' });
  test.beforeAll(async ({ keptApp, sharedChromium }) => {
    const withChromium = async () => {
      const browser = await sharedChromium();
      later(() => closeContexts(browser));
      return browser;
    };
    app = new App();
    // Two windows on one display would take the keyboard and the clipboard from each other.
    await keptApp.take()?.dispose();
    scene = await setUp({ app, later, withModel, withChromium, withPuppet });
  });
  test.afterEach(() => expect(app.pageErrors.splice(0)).toEqual([]));
  test.afterAll(async () => {
    await app.end();
    for (const cleanUp of cleanUps.splice(0)) await cleanUp();
    await app.dispose();
    expect(app.pageErrors).toEqual([]);
  });
  return () => scene;
}
