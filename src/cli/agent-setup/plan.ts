// An agent's config as it is on disk, the change that it needs, and the making of that change.
import { createHash } from 'node:crypto';
import type { ConnectReport } from '@shared/api/connect';
import { messageOf } from '@shared/errors';
import type { KnownProvider } from '@shared/providers';
import { findProgram } from '@system/programs';
import { currentSystem } from '@system/system';
import { type Account, configOf } from './config';
import { withoutTandem, withTandem } from './edit';
import { readConfig, replaceConfig } from './file';
import type { Table } from './format';

export interface ConnectRequest {
  provider: KnownProvider;
  account: Account;
  remove?: boolean | undefined;
}

interface Plan {
  report: ConnectReport;
  write?: () => void;
}

const leftAlone = (file: string, error: unknown): string => `${file} was left as it is: ${messageOf(error)}.`;

function plan({ provider, account, remove }: ConnectRequest): Plan {
  const config = configOf(provider, account);
  const { file } = config;
  const installed = findProgram(currentSystem(), provider, account.env, account.home) !== undefined;
  const facts = { provider, installed, file, written: false };
  try {
    const old = readConfig(file);
    const { text, before, diff } = (remove ? withoutTandem : withTandem)(config, old.text);
    const state = !before ? 'not_connected' : remove || diff.length === 0 ? 'connected' : 'outdated';
    if (diff.length === 0) return { report: { ...facts, state } };
    const id = createHash('sha256')
      .update([file, ...diff].join('\n'))
      .digest('hex')
      .slice(0, 16);
    return {
      report: { ...facts, state, change: { id, diff, note: remove ? undefined : config.needs?.why } },
      write: () => replaceConfig(file, old, text),
    };
  } catch (error) {
    return { report: { ...facts, state: 'unreadable', error: leftAlone(file, error) } };
  }
}

export function preview(request: ConnectRequest): ConnectReport {
  return plan(request).report;
}

/** Starts again from the file as it is now, so what was saved since the preview stays. */
export function apply(request: ConnectRequest, expected?: string): ConnectReport {
  const { report, write } = plan(request);
  if (!write) return report;
  try {
    if (expected && expected !== report.change?.id)
      throw new Error('its tandem entry has changed since it was shown, so look at the new change first');
    write();
    return { ...report, state: request.remove ? 'not_connected' : 'connected', written: true };
  } catch (error) {
    return { ...report, error: leftAlone(report.file, error) };
  }
}

/** Tandem's entry as the agent will read it. */
export function savedEntry({ provider, account }: ConnectRequest): Table {
  const config = configOf(provider, account);
  return config.inUsualForm(withTandem(config, readConfig(config.file).text).before ?? {});
}
