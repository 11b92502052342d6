// `tandem approvals`, for a Tandem with no window.
import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import type { Approval } from '@shared/api/approvals';
import { withLapsed } from '@shared/inbox';
import { call, personEndpoint } from '../client/instance';
import { columns, JSON_OPTION, print, printable, type Printing } from '../print';

const PURPOSE = 'see and answer approvals';

function describe({ id, summary, detail, always, questions = [] }: Approval, title: string): string {
  const asked = questions.map(
    ({ text, options }) => `${text} (${options.map(({ label }) => label).join(', ')})`,
  );
  const rest = [detail, ...asked, always && `--always: ${always}`].filter(Boolean).join('\n');
  return printable(`${id}  ${title}: ${summary}${rest && `\n${rest}`}`).replaceAll('\n', '\n    ');
}

async function list(options: Printing): Promise<void> {
  const owner = personEndpoint(PURPOSE);
  const [{ approvals }, { panes }, { events }] = await Promise.all([
    call(owner, 'approvals.list', {}),
    call(owner, 'panes.list', {}),
    call(owner, 'inbox.list', {}),
  ]);
  const entries = approvals.map((approval) =>
    describe(approval, panes.find(({ block_id }) => block_id === approval.block_id)?.title ?? 'A machine'),
  );
  if (entries.length > 0)
    entries.push('Answer with `tandem approvals allow ID` or `tandem approvals deny ID`.');
  const inPanes = withLapsed(events, panes)
    .filter(({ waiting, approval_id }) => waiting && !approval_id)
    .toReversed();
  const lines = inPanes.map(({ title, message }) => [`${title}:`, message ?? 'It needs you']);
  if (lines.length > 0) entries.push(`These wait for you in their own panes:\n${columns(lines)}`);
  print(options, { approvals, waiting: inPanes }, entries.join('\n\n') || 'Nothing is waiting for you.');
}

type Answering = (
  id: string,
  answer: string[],
  options: { always?: boolean },
  command: Command,
) => Promise<void>;

/** From the terminal with no echo, or from a pipe, so that it is in no shell's history. */
async function readSecret(prompt: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, terminal: process.stdin.isTTY, historySize: 0 });
  process.stderr.write(`${prompt} `);
  try {
    for await (const line of lines) return line;
    return '';
  } finally {
    lines.close();
    process.stderr.write('\n');
  }
}

function answering(allow: boolean): Answering {
  return async (id, answer, { always }, command) => {
    const owner = personEndpoint(PURPOSE);
    const { approvals } = await call(owner, 'approvals.list', {});
    const secret = approvals.find((one) => one.id === id && one.kind === 'secret');
    if (allow && secret && answer.length === 0) answer.push(await readSecret(printable(secret.detail ?? '')));
    const answered = await call(owner, 'approvals.answer', {
      id,
      allow,
      always,
      answer: allow ? answer : answer.join(' '),
    });
    print(command.optsWithGlobals(), answered, allow ? 'Allowed.' : 'Denied.');
  };
}

export function addApprovalCommands(program: Command): void {
  const approvals = program
    .command('approvals')
    .description('list and answer the questions that only you may answer')
    .option(...JSON_OPTION)
    .action(list);
  approvals
    .command('allow')
    .description('allow one')
    .argument('<id>')
    .argument('[answer...]', 'one for each of its questions, if it has any; a password is asked for')
    .option('--always', 'and do not ask again')
    .action(answering(true));
  approvals
    .command('deny')
    .description('refuse one')
    .argument('<id>')
    .argument('[reason...]')
    .action(answering(false));
}
