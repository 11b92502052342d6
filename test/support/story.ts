// For unit tests that each build on the one before, such as the turns of one conversation with a real agent CLI.
// They run in order on what one set-up made, and a failure skips the rest.
import { afterAll, beforeAll, beforeEach } from 'vitest';
import type { Later } from './system/scratch';

/** Only bounds a hang. */
const SET_UP_MS = 90_000;

/** Makes a story of the `describe` that calls it. The function returned here gives each test the result of `setUp`. */
export function story<Scene>(setUp: (later: Later) => Promise<Scene>): () => Scene {
  let scene: Scene;
  let failed = false;
  const cleanUps: Parameters<Later>[0][] = [];
  beforeAll(async () => {
    scene = await setUp((cleanUp) => cleanUps.unshift(cleanUp));
  }, SET_UP_MS);
  beforeEach(({ skip, onTestFailed }) => {
    skip(failed, 'An earlier test of this story failed.');
    onTestFailed(() => void (failed = true));
  });
  afterAll(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
  });
  return () => scene;
}
