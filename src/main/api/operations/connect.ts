import { ConnectReport, type connectOperations } from '@shared/api/connect';
import { runConnect } from '../../agents/setup';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function connectHandlers({
  system,
  dataFolder,
  shellSetup,
}: Uses<'system' | 'dataFolder' | 'shellSetup'>): Handlers<keyof typeof connectOperations> {
  const run = async (...args: (string | false | undefined)[]): Promise<unknown> =>
    runConnect(
      system,
      dataFolder,
      await shellSetup.commandEnvironment(),
      args.filter((word) => typeof word === 'string'),
    );
  return {
    'connect.list': async () => ({ agents: ConnectReport.array().parse(await run()) }),

    'connect.preview': async ({ provider, remove }) =>
      ConnectReport.parse(await run(provider, '--dry-run', remove && '--remove')),

    'connect.apply': async ({ provider, remove, expect }) =>
      ConnectReport.parse(await run(provider, '--yes', remove && '--remove', expect && `--expect=${expect}`)),
  };
}
