// `tandem inbox`: what has happened, with what needs the person first.
import type { Command } from 'commander';
import { ageOf, headlineOf, sortInbox, withLapsed } from '@shared/inbox';
import { call, personEndpoint } from '../client/instance';
import { paneNamed } from '../client/naming';
import { columns, JSON_OPTION, print, type Printing } from '../print';

async function list(options: Printing & { read?: boolean }): Promise<void> {
  const owner = personEndpoint('see the inbox');
  const [{ events }, { panes }] = await Promise.all([
    call(owner, 'inbox.list', {}),
    call(owner, 'panes.list', {}),
  ]);
  const [waiting, past] = sortInbox(withLapsed(events, panes));
  const row = (event: (typeof events)[number]): string[] => [
    event.waiting || !event.read ? '*' : '',
    ageOf(Date.now() - event.at_ms),
    headlineOf(event),
    event.title,
    `${event.message ?? ''}${event.approval_id ? ` [${event.approval_id}]` : ''}`,
  ];
  const interrupted = panes.filter((pane) => pane.interrupted);
  const rows = [
    ...waiting.map(row),
    ...interrupted.map(({ title }) => ['*', '', 'Interrupted', title]),
    ...past.map(row),
  ];
  const advice = [
    waiting.some(({ approval_id }) => approval_id) &&
      'Answer with `tandem approvals allow ID` or `tandem approvals deny ID`.',
    interrupted.length > 0 && 'Have an interrupted agent go on with `tandem continue PANE`.',
  ].filter(Boolean);
  print(options, { events }, [columns(rows) || 'Nothing has happened yet.', ...advice].join('\n\n'));
  if (options.read) await call(owner, 'inbox.read', { ids: events.map(({ id }) => id) });
}

async function goOn(name: string | undefined, options: Printing): Promise<void> {
  const owner = personEndpoint('continue an agent');
  const { panes } = await call(owner, 'panes.list', {});
  const chosen = name === undefined ? panes.filter((pane) => pane.interrupted) : [paneNamed(panes, name)];
  const outcomes = await Promise.allSettled(
    chosen.map(({ block_id }) => call(owner, 'panes.continue', { id: block_id })),
  );
  const continued = chosen.filter((_pane, index) => outcomes[index]?.status === 'fulfilled');
  const lines = continued.map(({ title }) => ['Continued', title]);
  print(
    options,
    { continued: continued.map(({ block_id }) => block_id) },
    chosen.length > 0 ? columns(lines) : 'No agent is interrupted.',
  );
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

export function addInboxCommands(program: Command): void {
  program
    .command('inbox')
    .description('list questions, finished turns and failures; * marks what is unread or waiting')
    .option('--read', 'and mark them as read')
    .option(...JSON_OPTION)
    .action(list);
  program
    .command('continue')
    .description('have an agent go on with a turn that a restart interrupted')
    .argument('[pane]', 'without it, every interrupted agent')
    .option(...JSON_OPTION)
    .action(goOn);
}
