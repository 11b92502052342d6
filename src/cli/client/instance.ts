// Finds the running Tandem and calls its HTTP API.
import type { IncomingMessage } from 'node:http';
import { homedir } from 'node:os';
import { json } from 'node:stream/consumers';
import type { CallName, Input, Output } from '@shared/api';
import type { Askable } from '@shared/api/approvals';
import { requestFor } from '@shared/api/request';
import { findDataFolder } from '@shared/data-folder';
import { type ErrorStatus, RequestError } from '@shared/errors';
import { readInstanceFile } from '@system/instance-file';
import { MARKER_VARIABLE } from '@system/processes/marker';

/** Importing it would also load Node's `fetch`, which is a fifth of a command's start. */
const { request } = process.getBuiltinModule('node:http');

export interface Endpoint {
  url: string;
  credential: string;
  /** The pane that the credential is the token of. Absent for the owner's key. */
  pane?: string;
}

export class NotRunning extends Error {}

export const HOW_TO_START = 'Start it with `tandem` or `tandem serve`.';

/** Told to forward a variable that is not set, some agents pass on its name, such as `$TANDEM_URL`. */
const forwarded = (value: string | undefined): string | undefined =>
  value?.startsWith('$') ? undefined : value;

/** There only for a process that was started in a pane. */
export function paneEndpoint(): Endpoint | undefined {
  const [url, credential] = [forwarded(process.env.TANDEM_URL), forwarded(process.env.TANDEM_TOKEN)];
  if (!url || !credential) return undefined;
  return {
    // A durable shell outlives the run that told it the address, and the next may have had to take another port.
    get url() {
      return (process.env.TANDEM_DURABLE && readInstanceFile(ownDataFolder())?.url) || url;
    },
    credential,
    pane: credential.split('.')[0] ?? '',
  };
}

/** Also in a private shell, and where the token has been taken out of the environment. */
export const isInPane = (): boolean =>
  Boolean(paneEndpoint() ?? process.env.TANDEM_PANE ?? process.env[MARKER_VARIABLE]);

/** The pane's token inside a pane, and the owner's key outside. */
export function callerEndpoint(): Endpoint {
  return paneEndpoint() ?? ownerEndpoint();
}

/** Anything in a pane may be an agent, so there this does not reach for the owner's key. */
export function personEndpoint(purpose: string): Endpoint {
  if (!paneEndpoint()) return ownerEndpoint();
  throw new Error(`Only the person may ${purpose}: use the window, or a terminal outside Tandem.`);
}

const ownDataFolder = (): string => findDataFolder(process.platform, process.env, homedir());

export function ownerEndpoint(folder = ownDataFolder()): Endpoint {
  const instance = readInstanceFile(folder);
  if (!instance)
    throw new NotRunning(`Tandem is not running with the data folder ${folder}. ${HOW_TO_START}`);
  return { url: instance.url, credential: instance.key };
}

/** Not with `fetch`, which gives up on any answer that takes five minutes. */
export async function call<N extends CallName>(
  { url, credential }: Endpoint,
  name: N,
  input: Input<N>,
  signal?: AbortSignal,
): Promise<Output<N>> {
  const { method, path, body = '' } = requestFor(name, input);
  const headers = { 'X-AuthKey': credential, 'Content-Length': Buffer.byteLength(body) };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    // A connection of its own: a kept one may have been closed by the time an agent has finished thinking.
    request(url + path, { method, headers, signal, agent: false }, resolve)
      .on('error', (cause) =>
        reject(new NotRunning(`Tandem is not running at ${url} (${cause.message}). ${HOW_TO_START}`)),
      )
      .end(body);
  });
  const answer = await json(response);
  const status = response.statusCode ?? 500;
  if (status >= 300) throw new RequestError(status as ErrorStatus, (answer as { error: string }).error);
  return answer as Output<N>;
}

/** One of the owner's operations. In a pane, where the caller may be an agent, the person is asked first. */
export async function callAsPerson<N extends Askable>(name: N, input: Input<N>): Promise<Output<N>> {
  const pane = paneEndpoint();
  if (!pane) return call(ownerEndpoint(), name, input);
  console.error('Waiting for the person to allow this. The question is shown under this pane.');
  return (await call(pane, 'approvals.request', { operation: name, input })).answer as Output<N>;
}
