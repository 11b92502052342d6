// What the webhook says. It leaves the machine, so it is made only of fixed words and names that the person chose.
import type { PaneStatus } from '@shared/api/panes';
import { HEADLINES } from '@shared/notifications';
import { providerName } from '@shared/providers';
import type { Pane } from '../../workspace/panes/pane';
import type { Push } from './ntfy';

/** The short codes of emoji. */
const TAGS: Partial<Record<PaneStatus, string>> = {
  needs_input: 'raised_hand',
  done: 'white_check_mark',
  failed: 'x',
};

/** The title is used only if the person chose it. Any other may quote a task or a terminal. */
function nameOf({ record: { title, titleGenerated, provider, view } }: Pane): string {
  if (title && !titleGenerated) return title;
  return provider ? providerName(provider) : view === 'agent' ? 'An agent' : 'A terminal';
}

export function pushAbout(
  pane: Pane,
  status: PaneStatus,
  workspace: string,
  origin: string | undefined,
): Push {
  return {
    title: `${nameOf(pane)} ${HEADLINES[status]}`,
    message: `In ${workspace}`,
    priority: status === 'needs_input' ? 'high' : 'default',
    tag: TAGS[status] ?? '',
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
