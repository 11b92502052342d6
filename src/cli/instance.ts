// Finds the running Tandem and calls its HTTP API.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { CallName, Input, Output } from '@shared/api';
import { requestFor } from '@shared/api/request';
import { dataFolder, type InstanceAddress } from '@shared/data-folder';

export async function callAsOwner<N extends CallName>(name: N, input: Input<N>): Promise<Output<N>> {
  const home = dataFolder(process.platform, process.env, homedir());
  const file = join(home, 'instance.json');
  const notRunning = `Tandem is not running with the data folder ${home}. Start it with \`tandem\` or \`tandem serve\`.`;
  if (!existsSync(file)) throw new Error(notRunning);
  const { url, key } = JSON.parse(readFileSync(file, 'utf8')) as InstanceAddress;
  const { method, path, body } = requestFor(name, input);
  const response = await fetch(url + path, { method, body, headers: { 'X-AuthKey': key } }).catch(
    (cause: unknown) => {
      throw new Error(notRunning, { cause });
    },
  );
  const answer = await response.json();
  if (!response.ok) throw new Error((answer as { error: string }).error);
  return answer as Output<N>;
}
