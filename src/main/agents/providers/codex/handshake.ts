// Opens a thread with Codex's app-server: a new one, or the one that the pane was in.
import { messageOf } from '@shared/errors';
import { codex as facts } from '@shared/providers/codex';
import { version } from '../../../../../package.json';
import type { Failure, ProviderEvents, ProviderSetup } from '../adapter';
import { resumeFailure } from '../failures';
import { read, type Rpc } from '../rpc';
import { loginFailure } from './failures';
import type { Meters } from './meters';
import { modeOf, threadFields } from './modes';
import { Account, Config, Models, Thread } from './protocol';
import { settingsFor } from './settings';

export interface Opened {
  threadId: string;
  config: Config;
}

export const COMPACT = { name: 'compact', description: 'Summarise the conversation to make room' };

/** Neither is needed for a turn, and Codex may have to fetch them, so they are not waited for. */
function askForLists(rpc: Rpc, events: ProviderEvents, meters: Meters, signedIn: boolean): void {
  const models = rpc.request('model/list', {}).then((answer) => {
    const listed = read(Models, answer).data;
    events.describe({
      models: listed.map(({ model, displayName, description }) => ({
        id: model,
        name: displayName,
        description,
      })),
    });
  });
  const limits =
    signedIn && rpc.request('account/rateLimits/read', {}).then((answer) => meters.rateLimits(answer));
  void Promise.allSettled([models, limits]);
}

export async function openThread(
  setup: ProviderSetup,
  rpc: Rpc,
  events: ProviderEvents,
  meters: Meters,
): Promise<Opened | Failure> {
  const { name, cwd, resume, mode, model } = setup;
  await rpc.request('initialize', { clientInfo: { name: 'tandem', title: 'Tandem', version } });
  rpc.notify('initialized');
  const { account, requiresOpenaiAuth } = read(Account, await rpc.request('account/read', {}));
  if (requiresOpenaiAuth && !account) return loginFailure(name);
  askForLists(rpc, events, meters, Boolean(account));
  const { config } = read(Config, await rpc.request('config/read', { cwd }));

  const settings = settingsFor(setup.mcp, { 'tools.update_plan.enabled': true });
  const fields = { cwd, model, config: settings, ...threadFields(mode) };
  let answer: unknown;
  if (resume === null) answer = await rpc.request('thread/start', fields);
  else {
    try {
      answer = await rpc.request('thread/resume', { ...fields, threadId: resume, excludeTurns: true });
    } catch (error) {
      return resumeFailure(name, messageOf(error));
    }
  }
  const thread = read(Thread, answer);
  events.describe({ model: thread.model, modes: [...facts.modes], commands: [COMPACT] });
  const current = modeOf(thread);
  if (current) events.mode(current);
  return { threadId: thread.thread.id, config };
}
