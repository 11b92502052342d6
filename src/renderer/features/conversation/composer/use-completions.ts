// What the text before the caret could become: one of the provider's commands, or a file's path.
import type { PaneId } from '@shared/ids';
import type { ConversationState } from '@shared/transcript';
import { usePolled } from '../../../client/use-polled';
import { useWorkbench } from '../../../workbench/workbench';
import { mentionAt, mentionOf } from './mention';
import { matching, typedCommand } from './slash';
import type { Listing } from './use-listing';

export interface Completion {
  label: string;
  hint?: string | undefined;
  description?: string | undefined;
  /** What replaces the text from the list's `start` to the caret. */
  text: string;
  /** It is typed in full already, so Enter sends it. */
  whole?: boolean;
}

export interface CompletionList {
  name: 'Commands' | 'Files';
  start: number;
  items: Completion[];
  /** What to say when there are none. */
  note: string;
}

/** `caret` is undefined while no list is wanted. */
export function useCompletions(
  pane: PaneId,
  { provider_name: provider, commands }: ConversationState,
  listing: Listing,
  text: string,
  caret: number | undefined,
): CompletionList | undefined {
  const { client } = useWorkbench();
  const command = caret === undefined ? undefined : typedCommand(text);
  const mention = caret === undefined ? undefined : mentionAt(text, caret);
  const query = mention?.typed ?? '';
  const files = usePolled(
    (name, input) => client.call(name, input),
    'conversation.files',
    { id: pane, query },
    mention !== undefined,
    '',
  );
  if (command !== undefined) {
    const none = listing.loading
      ? `Asking ${provider} for its commands…`
      : `${provider} has listed no commands.`;
    const items = matching(commands, command).map(({ name, hint, description }) => ({
      label: `/${name}`,
      hint,
      description,
      text: `/${name} `,
      whole: name === command,
    }));
    return { name: 'Commands', start: 0, items, note: commands.length > 0 ? 'No command matches.' : none };
  }
  if (!mention) return undefined;
  const { paths = [], query: answered } = files.value ?? {};
  // The last answer stands until the next one comes, but only with those that still match, since Enter takes the first.
  const current =
    answered === query ? paths : paths.filter((path) => path.toLowerCase().includes(query.toLowerCase()));
  const items = current.map((path) => {
    const [, folder, name = path] = /^(.*\/)?([^/]+\/?)$/s.exec(path) ?? [];
    return { label: name, description: folder, text: mentionOf(path) };
  });
  return {
    name: 'Files',
    start: mention.start,
    items,
    note: files.problem ?? (answered === query ? 'No file matches.' : 'Looking…'),
  };
}
