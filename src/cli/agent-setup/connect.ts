// `tandem connect`: show the change, ask, write, and check. It edits the config in this process, and so needs
// no rights in Tandem.
import { homedir } from 'node:os';
import { styleText } from 'node:util';
import { CONNECT_STATES, type ConnectReport, ROUND_TRIP_RESULTS } from '@shared/api/connect';
import { KnownProvider, PROVIDERS } from '@shared/providers';
import { confirm } from '../confirm';
import type { Account } from './config';
import { apply, preview, savedEntry, type ConnectRequest } from './plan';

export interface ConnectOptions {
  yes?: boolean;
  dryRun?: boolean;
  remove?: boolean;
  json?: boolean;
  expect?: string;
}

function list(account: Account, { json, remove, yes }: ConnectOptions): void {
  if (remove || yes) throw new Error(`Name the agent: ${KnownProvider.options.join(', ')}.`);
  const reports = KnownProvider.options.map((provider) => preview({ provider, account }));
  if (json) return console.log(JSON.stringify(reports, null, 2));
  for (const { provider, installed, state, file, error } of reports) {
    const words = installed ? CONNECT_STATES[state] : 'not installed';
    console.log(`${provider.padEnd(8)}${words.padEnd(19)}${error ?? file}`);
  }
}

function showChange({ file, change }: ConnectReport): void {
  if (!change) return;
  const coloured = process.stdout.isTTY && process.stdout.hasColors();
  const paint = (line: string): string =>
    coloured && !line.startsWith(' ') ? styleText(line.startsWith('+') ? 'green' : 'red', line) : line;
  console.log(`In ${file}:\n\n${change.diff.map(paint).join('\n')}\n`);
  if (change.note) console.log(`${change.note}\n`);
}

async function carryOut(
  request: ConnectRequest,
  { yes, dryRun, json, expect }: ConnectOptions,
): Promise<ConnectReport> {
  const shown = preview(request);
  if (!json) showChange(shown);
  if (dryRun || shown.error) return shown;
  if (shown.change && !yes) {
    if (json || !process.stdin.isTTY || !process.stdout.isTTY)
      return { ...shown, error: 'Nothing was changed, since nobody could be asked. Add --yes to go ahead.' };
    if (!(await confirm('Make this change?'))) return { ...shown, error: 'Nothing was changed.' };
  }
  const report = shown.change ? apply(request, expect ?? shown.change.id) : shown;
  if (report.state !== 'connected' || request.remove) return report;
  // Loaded on demand, since its library would slow every preview.
  const { roundTrip } = await import('./round-trip');
  return { ...report, round_trip: await roundTrip(savedEntry(request)) };
}

function outcome({ provider, file, state, change, written }: ConnectReport): string {
  const { name } = PROVIDERS[provider];
  const connected = state === 'connected';
  if (written) return `${name} is ${connected ? 'connected' : 'disconnected'}, from its next start.`;
  if (change) return 'Nothing was changed, since this is a dry run.';
  return `${name} is ${connected ? 'already' : 'not'} connected in ${file}.`;
}

function describe(report: ConnectReport): void {
  const { provider, installed, state, round_trip: trip, error } = report;
  if (error) return console.error(error);
  console.log(outcome(report));
  if (trip) console.log(`${ROUND_TRIP_RESULTS[trip.result]} ${trip.message}`);
  if (!installed && state === 'connected')
    console.log(`${provider} is not on your PATH. Install it with: ${PROVIDERS[provider].install}`);
}

export async function connect(provider: KnownProvider | undefined, options: ConnectOptions): Promise<void> {
  const account = { platform: process.platform, env: process.env, home: homedir() };
  if (!provider) return list(account, options);
  const report = await carryOut({ provider, account, remove: options.remove }, options);
  if (options.json) console.log(JSON.stringify(report, null, 2));
  else describe(report);
  if (report.error || report.round_trip?.result === 'failed') process.exitCode = 1;
}
