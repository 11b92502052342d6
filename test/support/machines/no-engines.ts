import { join } from 'node:path';

/** Points the container clients at a socket that does not exist, so that no test reaches the machine's own engine. */
export function noEngines(folder: string) {
  const socket = `unix://${join(folder, 'no-engine.sock')}`;
  return { DOCKER_HOST: socket, CONTAINER_HOST: socket };
}
