// `tandem search`.
import { styleText } from 'node:util';
import type { Command } from 'commander';
import type { Hit } from '@shared/api/search';
import { call, callerEndpoint } from '../client/instance';
import { paneNamed } from '../client/naming';
import { hitLines } from '../client/search-hits';
import { listPanes, WORKSPACE_OPTION } from '../client/target';
import { JSON_OPTION, print, type Printing } from '../print';

function highlighted({ text, match: { from, to } }: Hit): string {
  if (!process.stdout.isTTY) return text;
  return text.slice(0, from) + styleText('inverse', text.slice(from, to)) + text.slice(to);
}

async function search(
  words: string[],
  options: Printing & { regex?: boolean; pane?: string; workspace?: string },
): Promise<void> {
  const endpoint = callerEndpoint();
  const panes = await listPanes(endpoint, options.workspace);
  const all = { hits: [] as Hit[], more: false };
  for (const { block_id } of options.pane === undefined ? panes : [paneNamed(panes, options.pane)]) {
    const request = { query: words.join(' '), regex: options.regex, block_id };
    const { hits, more } = await call(endpoint, 'search.run', request).catch((error: { status?: number }) => {
      // The pane has closed meanwhile.
      if (error.status === 404) return { hits: [], more: false };
      throw error;
    });
    all.hits.push(...hits);
    all.more ||= more;
    if (!options.json) print({}, {}, hitLines(hits, highlighted).join('\n'));
  }
  print(options, all, '');
  if (all.more && !options.json) console.error('Older hits are left out. Add words to narrow the search.');
  if (all.hits.length === 0 && !options.json) console.error('Nothing matches.');
  process.exitCode = all.hits.length > 0 ? 0 : 1;
}

export function addSearchCommand(program: Command): void {
  program
    .command('search')
    .description('find a text in the stored output of every pane, drawer and conversation, in any case')
    .argument('<text...>')
    .option('-E, --regex', 'it is a regular expression')
    .option('-p, --pane <pane>', 'only in the pane with this title or id')
    .option(...WORKSPACE_OPTION)
    .option(...JSON_OPTION)
    .addHelpText('after', '\nIt exits with 1 if nothing matches.')
    .action(search);
}
