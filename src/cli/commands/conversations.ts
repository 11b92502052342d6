// `tandem conversations`: a folder's past conversations, and deleting Tandem's transcript of one.
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { ageOf } from '@shared/inbox';
import { call, personEndpoint } from '../client/instance';
import { columns, JSON_OPTION, print, type Printing } from '../print';

const PURPOSE = 'see past conversations';
/** About a screenful. */
const LISTED = 30;

async function list(words: string[], options: Printing & { cwd?: string; all?: boolean }): Promise<void> {
  const limit = options.all || options.json ? undefined : LISTED;
  const wanted = { cwd: resolve(options.cwd ?? ''), query: words.join(' '), limit };
  const answer = await call(personEndpoint(PURPOSE), 'past.list', wanted);
  const rows = answer.conversations.map(({ id, provider, updated_ms, title, block_id }) => [
    id,
    provider,
    block_id ? 'open' : ageOf(Date.now() - updated_ms),
    title,
  ]);
  const more = answer.more ? '\nThere are older ones; add --all, or words to search for.' : '';
  const none =
    words.length > 0 ? 'No conversation matches.' : 'No conversation has been held in this folder.';
  const table = `${columns([['ID', 'AGENT', 'AGE', 'TITLE'], ...rows])}${more}\n\`tandem open --resume ID\` goes on with one.`;
  print(options, answer, rows.length > 0 ? table : none);
}

export function addConversationCommands(program: Command): void {
  program
    .command('conversations')
    .description("list a folder's past conversations, those begun outside Tandem too")
    .argument('[words...]', 'each must be in the title or the first message')
    .option('-C, --cwd <folder>', 'default: here')
    .option('--all', `more than the newest ${LISTED}`)
    .option('--delete <id>', "delete Tandem's transcript of a closed pane; the agent's own record stays")
    .option(...JSON_OPTION)
    .action(async (words: string[], options: Parameters<typeof list>[1] & { delete?: string }) => {
      if (options.delete === undefined) return list(words, options);
      print(options, await call(personEndpoint(PURPOSE), 'past.delete', { id: options.delete }), 'Deleted.');
    });
}
