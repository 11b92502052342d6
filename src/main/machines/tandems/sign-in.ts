// From a host that ssh has reached to a Tandem that knows this one, or to a sentence that says what stands in the way.
import { hash } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { isRefusal } from '@shared/errors';
import type { DeviceId } from '@shared/ids';
import { CONTRACT } from '@shared/link';
import { singleQuote } from '@system/paths';
import type { MachineRecord } from '../../storage/database/machine-store';
import type { ConnectionQuestion } from '../questions';
import type { Address } from './contract';
import type { Endpoint } from './endpoint';
import type { Host } from './host';

/** Trying again by itself would not help, or would undo what the person has done. */
export class NeedsPerson extends Error {}

export interface Attempt {
  record: MachineRecord;
  host: Host;
  /** There only if the person has asked for this attempt. */
  confirm: ((question: ConnectionQuestion, over: AbortSignal) => Promise<boolean>) | undefined;
  twinOf(run: string): string | undefined;
  /** The local listener's address. */
  url: string;
  save(signIn: Pick<MachineRecord, 'device_id' | 'token'>): void;
}

const INSTALL =
  'Run `npm pack` in a checkout of Tandem, copy tandem-*.tgz there, and run `npm install -g ./tandem-*.tgz` there';

/** While the offer to start it waits, the person may start it by hand. */
const LOOK_MS = 3000;

/** After a power cut, its file may name a process that is now some other program. */
function answers(host: Host, { url, key }: Address): Promise<boolean> {
  return host
    .endpoint(url, key)
    .call('viewer.hello', {})
    .then(
      () => true,
      () => false,
    );
}

async function startedByHand(host: Host, over: AbortSignal): Promise<Address> {
  for (;;) {
    await delay(LOOK_MS, undefined, { signal: over });
    const found = await host.find();
    if (found && (await answers(host, found))) return found;
  }
}

async function findOrStart({ record: { connection, home }, host, confirm }: Attempt): Promise<Address> {
  const found = await host.find();
  if (found && (await answers(host, found))) return found;
  const otherwise = found ? ' If it is running, check that the host allows TCP forwarding.' : '';
  const serve = `${home ? `TANDEM_HOME=${singleQuote(home).replace(/^'~\//, "~/'")} ` : ''}tandem serve`;
  const absent = new Error(`Tandem is not running on ${connection}. Run \`${serve}\` there.${otherwise}`);
  if (!confirm) throw absent;
  if (!(await host.hasTandem()))
    throw found ? absent : new Error(`Tandem is not installed on ${connection}. ${INSTALL}.`);
  const question: ConnectionQuestion = {
    kind: 'confirm',
    summary: `Start Tandem on ${connection}?`,
    detail: 'It is installed there, and not running. Once started, it goes on after you disconnect.',
  };
  const over = new AbortController();
  const outcome = await Promise.race([
    confirm(question, over.signal),
    startedByHand(host, over.signal),
  ]).finally(() => over.abort());
  if (outcome === false) throw absent;
  const started = outcome === true ? await host.start() : outcome;
  if (!started)
    throw new Error(`Tandem did not start on ${connection}. \`${serve}\` there says why.${otherwise}`);
  return started;
}

/** The owner's key there is used only to sign in and out, and is not kept. */
export async function signIn(attempt: Attempt): Promise<Endpoint> {
  const { record, host, confirm } = attempt;
  const { connection } = record;
  const { url, key, pid, contract } = await findOrStart(attempt);
  if (pid === process.pid && url === attempt.url)
    throw new NeedsPerson(`The Tandem on ${connection} is this one.`);
  const twin = attempt.twinOf(hash('sha256', key));
  if (twin && record.token === null) throw new NeedsPerson(`That Tandem is here already, as ${twin}.`);
  if (contract < CONTRACT)
    throw new Error(
      `The Tandem on ${connection} is too old to talk to. ${INSTALL}. Then stop it with \`kill ${pid}\`, and start \`tandem serve\` again.`,
    );
  if (contract > CONTRACT)
    throw new Error(`The Tandem on ${connection} is newer than this one. Install the same version here.`);

  const as = (credential: string): Endpoint => host.endpoint(url, credential);
  if (record.token !== null) {
    const hello = await as(record.token)
      .call('viewer.hello', {})
      .catch((error: unknown) => (isRefusal(error, 401) ? undefined : Promise.reject(error as Error)));
    if (hello?.grant === 'owner') return as(record.token);
    if (!confirm)
      throw new NeedsPerson(
        `${connection} has revoked or lowered this machine's sign-in. Connect to sign in again.`,
      );
  }
  const { code } = await as(key).call('pairing.start', { grant: 'owner', local: true });
  const pairing = { code, device_name: hostname().slice(0, 64), replace: true };
  const { token, device_id } = await as(record.token ?? '').call('viewer.pair', pairing);
  attempt.save({ token, device_id });
  return as(token);
}

/** False if no Tandem runs there. */
export async function signOut(host: Host, id: DeviceId): Promise<boolean> {
  const running = await host.find();
  if (running) await host.endpoint(running.url, running.key).call('devices.revoke', { id });
  return running !== undefined;
}
