// `tandem pair` and `tandem login`: one-use links for a phone, and for a browser on this machine or through a tunnel.
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { encode } from 'uqr';
import type { Output } from '@shared/api';
import { Grant, type PairingAddress } from '@shared/api/devices';
import {
  ADDRESS_WORDS,
  codeText,
  ENDING_WORDS,
  fingerprintText,
  GRANT_WORDS,
  hasFingerprint,
  trustText,
  TYPING_WARNING,
} from '@shared/pairing-words';
import { call, type Endpoint, personEndpoint } from '../client/instance';
import { columns, JSON_OPTION, print, printable, type Printing } from '../print';

type Offer = Output<'pairing.start'>;

const PURPOSE = 'let a device in';
/** How often `--wait` asks what has become of the code. */
const ASK_MS = 300;

/** Two rows of modules to a line, in black on white whatever the terminal's own colours. */
function qrCode(text: string): string {
  const { data } = encode(text, { border: 2 });
  const lines: string[] = [];
  for (let row = 0; row < data.length; row += 2) {
    const cells = (data[row] ?? []).map((top, col) =>
      ' ▄▀█'.charAt((top ? 2 : 0) + (data[row + 1]?.[col] ? 1 : 0)),
    );
    lines.push(`\x1b[38;5;16;48;5;231m${cells.join('')}\x1b[0m`);
  }
  return lines.join('\n');
}

const lifeText = ({ expires_ms }: Offer): string =>
  `It works once, within ${Math.round((expires_ms - Date.now()) / 1000)} seconds.`;

const addressTable = (addresses: readonly PairingAddress[]): string =>
  columns(addresses.map(({ origin, kind }) => ['', new URL(origin).hostname, ADDRESS_WORDS[kind].label]));

function isCalled({ origin, kind }: PairingAddress, name: string): boolean {
  const { host, hostname: only } = new URL(origin);
  return [kind, origin, host, only, only.replace(/^\[|\]$/g, '')].includes(name.toLowerCase());
}

function describe(offer: Offer, address: PairingAddress, grant: Grant): string {
  const others = offer.addresses.filter((other) => other !== address);
  const { label, about } = GRANT_WORDS[grant];
  return [
    qrCode(address.url),
    `Scan this with the phone's camera, or open\n${address.url}\nThe code is ${codeText(offer.code)}. ${lifeText(offer)}`,
    `${label}: ${about}${grant === 'view' ? '' : `\n${TYPING_WARNING}`}`,
    `${ADDRESS_WORDS[address.kind].label}: ${ADDRESS_WORDS[address.kind].about}` +
      (others.length > 0 ? `\n--address chooses another:\n${addressTable(others)}` : ''),
    trustText(address) + (hasFingerprint(address) ? `\n${fingerprintText(offer.fingerprint)}` : ''),
  ].join('\n\n');
}

async function awaitDevice(owner: Endpoint, code: string, options: Printing): Promise<void> {
  process.once('SIGINT', () => {
    void Promise.allSettled([call(owner, 'pairing.cancel', { code })]).then(() => process.exit(130));
  });
  for (;;) {
    const status = await call(owner, 'pairing.status', { code });
    if (status.state === 'paired')
      return print(options, status, `\n${printable(status.device_name ?? 'The device')} is paired.`);
    if (status.state !== 'waiting') throw new Error(ENDING_WORDS[status.state]);
    await sleep(ASK_MS);
  }
}

async function pair(options: Printing & { grant: Grant; address?: string; wait?: boolean }): Promise<void> {
  const { grant, address: name } = options;
  const owner = personEndpoint(PURPOSE);
  const offer = await call(owner, 'pairing.start', { grant });
  const address = offer.addresses.find((candidate) => name === undefined || isCalled(candidate, name));
  if (!address) {
    await call(owner, 'pairing.cancel', { code: offer.code });
    throw new Error(
      `Tandem does not listen at ${JSON.stringify(name)}. Its addresses are:\n${addressTable(offer.addresses)}`,
    );
  }
  print(options, { ...offer, url: address.url, origin: address.origin }, describe(offer, address, grant));
  if (options.wait) await awaitDevice(owner, offer.code, options);
}

function parsePort(text: string): string {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= 65_535) return text;
  throw new InvalidArgumentError('It must be a port, from 1 to 65535.');
}

/** The link alone goes to standard output, so that it can be handed to a browser. */
async function login(options: Printing & { port?: string }): Promise<void> {
  const offer = await call(personEndpoint(PURPOSE), 'pairing.start', { grant: 'owner', local: true });
  const url = new URL(offer.url);
  const { port } = url;
  url.port = options.port ?? port;
  print(options, { ...offer, url: url.href, origin: url.origin }, url.href);
  if (options.json) return;
  const tunnel = `  ssh -N -L ${options.port ?? port}:127.0.0.1:${port} ${hostname()}`;
  console.error(
    `\nThis link gives a browser full control. ${lifeText(offer)}\n` +
      `From another machine, open a tunnel there first:\n${tunnel}` +
      (options.port ? '' : '\nIf that port is taken there, choose another with --port.'),
  );
}

export function addPairingCommands(program: Command): void {
  program
    .command('login')
    .description(
      'print a one-use link to the workspace, for a browser on this machine or through an SSH tunnel',
    )
    .option('--port <port>', "the tunnel's port on the browser's machine, if it differs", parsePort)
    .option(...JSON_OPTION)
    .action(login);
  program
    .command('pair')
    .description('print a QR code that pairs a phone')
    .addOption(
      new Option('--grant <grant>', 'watch, watch and answer, or full control')
        .choices(Grant.options)
        .default('view'),
    )
    .option('--address <address>', 'one of the addresses that it lists, or tailscale, network or public')
    .option('--wait', 'stay until a device has paired, and fail if none does')
    .option(...JSON_OPTION)
    .action(pair);
}
