// Whether the API and the listener for phones answer or, with Tandem stopped, could start.
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { createSecureContext } from 'node:tls';
import { routeOf } from '@shared/api';
import { messageOf } from '@shared/errors';
import type { Settings } from '@shared/settings/schema';
import { readInstanceFile } from '@system/instance-file';
import { currentSystem } from '@system/system';
import { call, callerEndpoint, type Endpoint, HOW_TO_START, paneEndpoint } from '../client/instance';
import { type Finding, note, ok, PATIENCE_MS, problem } from './finding';
import type { Stored } from './runtime';

interface Local {
  finding: Finding;
  running: boolean;
  /** Absent in a pane, where the owner's key is not used. */
  owner?: Endpoint;
}

export async function checkLocal(dataFolder: string): Promise<Local> {
  const file = join(dataFolder, 'instance.json');
  try {
    if (!paneEndpoint()) {
      const instance = readInstanceFile(dataFolder);
      if (!instance) return { running: false, finding: note('Tandem is not running.', HOW_TO_START) };
      if (!currentSystem().signal(instance.pid, 0))
        return {
          running: false,
          finding: note(
            'Tandem is not running, and did not shut down properly.',
            `${HOW_TO_START} It then cleans up.`,
          ),
        };
    }
    const endpoint = callerEndpoint();
    await call(endpoint, 'app.openapi', {}, AbortSignal.timeout(PATIENCE_MS));
    const finding = ok(`The API answers at ${endpoint.url}`);
    return { running: true, finding, owner: endpoint.pane ? undefined : endpoint };
  } catch (error) {
    const finding = problem(
      `${error instanceof SyntaxError ? `${file} is damaged` : 'The API does not answer'}: ${messageOf(error)}`,
      'End Tandem if it is stuck, and start it again.',
    );
    return { running: false, finding };
  }
}

function checkCertificate({ 'remote.certificate': certificate, 'remote.key': key }: Settings): Finding {
  const read = (path: string): Buffer => readFileSync(resolve(homedir(), path.replace(/^~[/\\]/, '')));
  try {
    createSecureContext({ cert: read(certificate), key: read(key || certificate) });
    const { validTo } = new X509Certificate(read(certificate));
    return Date.parse(validTo) > Date.now()
      ? ok(`Your certificate is valid until ${validTo}`)
      : problem(`Your certificate expired on ${validTo}.`, `Renew ${certificate}.`);
  } catch (error) {
    return problem(
      `Your certificate cannot be used: ${messageOf(error)}`,
      'Correct remote.certificate and remote.key in the settings, or remove them.',
    );
  }
}

/** With no credential, so there is nothing to lose by not checking the certificate. Tandem refuses it in JSON. */
async function answers(client: typeof http | typeof https, host: string, port: number): Promise<boolean> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const request = client.get({
    host,
    port,
    path: routeOf('viewer.hello').path,
    rejectUnauthorized: false,
    agent: false,
    signal,
  });
  try {
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    return typeof ((await json(response)) as { error?: unknown }).error === 'string';
  } catch {
    return false;
  }
}

/** Gives the reason why the address cannot be listened on. */
async function bindFault(host: string, port: number): Promise<string | undefined> {
  const server = createServer();
  try {
    await once(server.listen(port, host || undefined), 'listening');
    server.close();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

async function checkAddress(
  host: string,
  port: number,
  expected: boolean,
  running: boolean,
): Promise<Finding> {
  const here = host || '127.0.0.1';
  const address = `port ${port} of ${host || 'every interface'}`;
  if (running && port && ((await answers(https, here, port)) || (await answers(http, here, port))))
    return ok(`The listener for phones answers on ${address}`);
  // With nothing chosen and nobody paired, it will take whichever port is free.
  const fault = host || port ? await bindFault(host, port) : undefined;
  if (fault)
    return problem(
      `Phones cannot connect: ${fault}`,
      'End the program that has the port, or correct remote.host and remote.port in the settings.',
    );
  if (!expected) return ok('No phone is paired; `tandem pair` starts the listener for them');
  if (!running) return ok(`The listener for phones can start on ${address}`);
  return problem(`Paired phones expect Tandem on ${address}, where nothing listens.`, 'Start Tandem again.');
}

export async function checkRemote(
  settings: Settings,
  stored: Stored | undefined,
  running: boolean,
): Promise<Finding[]> {
  const pairedPort = stored && 'devices' in stored && stored.devices > 0 ? stored.remotePort : undefined;
  const port = settings['remote.port'] || (pairedPort ?? 0);
  return [
    await checkAddress(settings['remote.host'], port, pairedPort !== undefined, running),
    ...(settings['remote.certificate'] ? [checkCertificate(settings)] : []),
  ];
}
