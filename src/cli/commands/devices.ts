// `tandem devices`: who is paired, changing a grant, and revoking.
import { Argument, type Command } from 'commander';
import { type DeviceSummary, Grant } from '@shared/api/devices';
import { GRANT_WORDS, seenText, TYPING_WARNING } from '@shared/pairing-words';
import { call, type Endpoint, personEndpoint } from '../client/instance';
import { oneNamed, shortId } from '../client/naming';
import { columns, JSON_OPTION, print, printable, type Printing } from '../print';

const PURPOSE = 'see and change devices';
const DEVICE_ARGUMENT = ['<device>', 'its name, or the start of its id'] as const;

async function find(owner: Endpoint, wanted: string): Promise<DeviceSummary> {
  const { devices } = await call(owner, 'devices.list', {});
  return oneNamed('device', devices, ({ device_id, name }) => ({ id: device_id, title: name }), wanted);
}

async function list(options: Printing): Promise<void> {
  const { devices } = await call(personEndpoint(PURPOSE), 'devices.list', {});
  const rows = devices.map(({ device_id, name, grant, seen_ms }) => [
    shortId(device_id),
    name,
    grant,
    seenText(seen_ms, Date.now()),
  ]);
  print(
    options,
    { devices },
    rows.length > 0
      ? columns([['ID', 'NAME', 'GRANT', 'SEEN'], ...rows])
      : 'No device is paired. `tandem pair` pairs a phone, and `tandem login` a browser.',
  );
}

async function setGrant(name: string, grant: Grant, _: object, command: Command): Promise<void> {
  const owner = personEndpoint(PURPOSE);
  const device = await call(owner, 'devices.update', { id: (await find(owner, name)).device_id, grant });
  const warning = grant === 'view' ? '' : `\n${TYPING_WARNING}`;
  print(
    command.optsWithGlobals(),
    device,
    `${printable(device.name)}: ${GRANT_WORDS[grant].label}.${warning}`,
  );
}

async function revoke(name: string, _: object, command: Command): Promise<void> {
  const owner = personEndpoint(PURPOSE);
  const device = await find(owner, name);
  const answer = await call(owner, 'devices.revoke', { id: device.device_id });
  print(command.optsWithGlobals(), answer, `Revoked ${printable(device.name)}.`);
}

export function addDeviceCommands(program: Command): void {
  const devices = program
    .command('devices')
    .description('list paired phones and browsers, change their grants, and revoke them')
    .option(...JSON_OPTION)
    .action(list);
  devices
    .command('list')
    .description('list them')
    .action((_: object, command: Command) => list(command.optsWithGlobals()));
  devices
    .command('grant')
    .description('change what one may do, at once')
    .argument(...DEVICE_ARGUMENT)
    .addArgument(new Argument('<grant>', 'watch, watch and answer, or full control').choices(Grant.options))
    .action(setGrant);
  devices
    .command('revoke')
    .description('shut one out, at once')
    .argument(...DEVICE_ARGUMENT)
    .action(revoke);
}
