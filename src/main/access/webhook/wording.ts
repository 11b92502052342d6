// What the webhook says. It leaves the machine, so it is made only of fixed words and names that the person chose.
import type { PaneStatus } from '@shared/api/panes';
import { providerName } from '@shared/providers';
import type { Pane } from '../../workspace/panes/pane';
import type { Push } from './ntfy';

type Manner = Pick<Push, 'priority' | 'tag'> & { headline: string };

export const MANNERS: Partial<Record<PaneStatus, Manner>> = {
  needs_input: { headline: 'needs you', priority: 'high', tag: 'raised_hand' },
  done: { headline: 'is done', priority: 'default', tag: 'white_check_mark' },
  failed: { headline: 'failed', priority: 'default', tag: 'x' },
};

/** Not a title that a program set, that an agent gave a pane it opened, or that was made from an agent's task. */
function nameOf({ record: { title, provider, view, openedBy } }: Pane): string {
  const agent = provider && providerName(provider);
  if (title && !openedBy && !(agent && title.includes(agent))) return title;
  return agent || (view === 'agent' ? 'An agent' : 'A terminal');
}

export function pushAbout(pane: Pane, manner: Manner, workspace: string, origin: string | undefined): Push {
  const { headline, priority, tag } = manner;
  return {
    title: `${nameOf(pane)} ${headline}`,
    message: `In ${workspace}`,
    priority,
    tag,
    click: origin && `${origin}/phone#pane=${pane.id}`,
  };
}

export function testPush(origin: string | undefined): Push {
  return {
    title: 'A test from Tandem',
    message: 'You will be told here when a pane needs you, is done or fails.',
    priority: 'default',
    tag: 'bell',
    click: origin && `${origin}/phone`,
  };
}
