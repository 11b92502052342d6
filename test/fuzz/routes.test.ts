// Every route, with requests generated from its schema, in a shuffled order on one instance.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type OperationName, operationNames, operations, routeOf } from '@shared/api';
import type { Audience, Declaration } from '@shared/api/declare';
import { requestFor } from '@shared/api/request';
import type { Answer, Client } from '../support/client';
import { SEEDS, tell } from '../support/fuzz';
import { generatorsFor } from './fields';
import { fromSchema } from './from-schema';
import { startInertTandem } from './inert-tandem';
import { type Ids, Scene } from './scene';
import { misfit, mostly, prose } from './values';

type Fields = Record<string, unknown>;

/** More fields have more ways to combine. Each request to `connect` starts a process, and there is only one quit. */
const casesFor = (name: OperationName) =>
  /^connect\.|^app\.quit/.test(name)
    ? 1
    : 1 + Math.ceil(1.3 * Object.keys(operations[name].input.shape).length);

/** Now and then, one field has a value of the wrong kind. A wait is always short, and never has its default. */
function requests(valid: fc.Arbitrary<Fields>, { input }: Declaration): fc.Arbitrary<Fields> {
  const names = [...Object.keys(input.shape), 'unknown'];
  const damage = fc.tuple(fc.constantFrom(...names), misfit).map(([name, value]) => ({ [name]: value }));
  return fc.tuple(valid, mostly([{}], damage)).map(([fields, damaged]) => {
    const all: Fields = { ...fields, ...(damaged as Fields) };
    if ('timeout_ms' in input.shape) all.timeout_ms ??= 0;
    return all;
  });
}

function send(client: Client, name: OperationName, fields: Fields, bytes: string): Promise<Answer> {
  const { body: isUpload }: Declaration = operations[name];
  const { method, path: pattern } = routeOf(name);
  const inUrl = (field: string) => isUpload || method === 'GET' || pattern.includes(`:${field}`);
  const asText = (value: unknown) =>
    typeof value === 'string' ? value.toWellFormed() : JSON.stringify(value);
  const sendable = Object.fromEntries(
    Object.entries(fields).map(([field, value]) => [field, inUrl(field) ? asText(value) : value]),
  );
  const { path, body } = requestFor(name, sendable as never);
  return client.send(method, path, isUpload ? bytes : body);
}

function faultIn({ output }: Declaration, { status, body }: Answer): string | undefined {
  // The API gives 500 for what cannot be started, and the stand-in for ssh never connects.
  if (status === 500 && body.error === 'Could not connect to box.invalid.') return undefined;
  if (status >= 500) return 'It failed';
  if (status >= 400) return typeof body.error === 'string' && body.error ? undefined : 'It names no cause';
  return typeof output === 'string' ? undefined : output.safeParse(body).error?.message;
}

test.for(SEEDS)('every route answers as declared, or refuses with a cause (seed %i)', async (seed) => {
  const tandem = await startInertTandem();
  const scene = new Scene(tandem);
  const others = operationNames.filter((name) => name !== 'app.quit');
  const [order = []] = await fc.sample(fc.noBias(fc.shuffledSubarray(others, { minLength: others.length })), {
    seed,
    numRuns: 1,
  });
  const faults: string[] = [];
  const served = new Set<OperationName>();
  let ids: Ids | undefined;
  let sent = 0;
  let accepted = 0;
  let byDevices = 0;

  for (const [index, name] of [...order, 'app.quit' as const].entries()) {
    const declaration: Declaration = operations[name];
    ids ??= await scene.restore();
    const isFor = (...audiences: Audience[]) => declaration.also?.some((who) => audiences.includes(who));
    const callers = [
      tandem.owner,
      ...(isFor('agent', 'teammate', 'opener') ? [ids.agent] : []),
      ...(isFor('view', 'type') ? [ids.phones.type] : []),
      ...(isFor('view') ? [ids.phones.view] : []),
    ];
    const barred = [
      ...(isFor('anyone', 'view', 'type') ? [] : [ids.phones.type]),
      ...(isFor('anyone', 'view') ? [] : [ids.phones.view]),
    ];
    const valid = fromSchema(declaration.input, generatorsFor(name, scene, ids));
    const request = fc.noBias(fc.tuple(fc.constantFrom(...callers), requests(valid, declaration), prose));
    // Cases change the instance, so a failed one cannot be shrunk. All are noted instead.
    const property = fc.asyncProperty(request, async ([caller, fields, bytes]) => {
      // An agent would wait for the person's consent.
      const local = name !== 'approvals.request' && (!fields.connection || fields.connection === 'local');
      const answer = await send(local ? caller : tandem.owner, name, fields, bytes);
      const fault = faultIn(declaration, answer);
      if (fault)
        faults.push(
          `${name} ${JSON.stringify(fields).slice(0, 400)}: ${answer.status} ${JSON.stringify(answer.body).slice(0, 400)}: ${fault}`,
        );
      sent++;
      if (answer.status >= 300) return;
      accepted++;
      if (caller.fingerprint) byDevices++;
      served.add(name);
    });
    const [tried] = await fc.sample(valid, { seed: seed + index, numRuns: 1 });
    for (const device of barred) {
      const { status, body } = await send(device, name, tried!, '');
      // An empty field can leave a path that is no route's.
      if (status !== 403 && !/no route/.test(body.error))
        faults.push(`${name} gave ${status} to a device that may not call it`);
    }
    await fc.assert(property, { seed: seed + index, numRuns: casesFor(name), endOnFailure: true });
    if (routeOf(name).method !== 'GET' || name === 'channel.open') ids = undefined;
  }

  tell(
    `${sent} requests to ${operationNames.length} routes, ${accepted} accepted by ${served.size}, ${byDevices} of them from devices`,
  );
  tell(`only refusals from ${operationNames.filter((name) => !served.has(name)).join(' ')}`);
  expect(faults).toEqual([]);
  // Generators that were all refused would prove little.
  expect(byDevices).toBeGreaterThan(0);
  expect(served.size).toBeGreaterThan(0.75 * operationNames.length);
});
