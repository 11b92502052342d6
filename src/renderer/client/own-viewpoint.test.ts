import { expect, test } from 'vitest';
import type { UpMessage } from '@shared/channel';
import type { AppState } from '@shared/state';
import { OwnViewpoint } from './own-viewpoint';
import { type Place, placeIn } from './place';

/** One workspace, with a tab for each pane. */
function stateAt(pane: string, leader: string | null, panes = ['a', 'b', 'c']): AppState {
  const tabs = panes.map((id) => ({ id: `tab ${id}`, layout: { pane: id }, focused: id }));
  const workspaces = [{ id: 'work', tabs, activeTab: `tab ${pane}` }];
  return {
    workspaces,
    activeWorkspace: 'work',
    machines: [],
    activeMachine: null,
    leader,
  } as unknown as AppState;
}

function open(first: AppState, wanted?: object) {
  const sent: UpMessage[] = [];
  const viewpoint = new OwnViewpoint(
    { machine: undefined, send: (message) => sent.push(message) },
    first,
    wanted as Place,
  );
  return { viewpoint, sent, paneAfter: (state: AppState) => placeIn(viewpoint.take(state), undefined).pane };
}

test('a page stays where it is while another leads, until its own pane closes', () => {
  const { paneAfter } = open(stateAt('a', null));
  expect(
    [stateAt('b', 'other'), stateAt('b', null), stateAt('c', 'other', ['b', 'c'])].map(paneAfter),
  ).toEqual(['a', 'a', 'c']);
});

test('it follows operations when it leads, or when no page does', () => {
  const { viewpoint, sent, paneAfter } = open(stateAt('a', 'other'), { workspace: 'work', pane: 'b' });
  viewpoint.lead();
  expect(sent).toMatchObject([{ type: 'lead', viewpoint: { tabs: ['tab b'] } }]);
  const { page } = sent[0] as { page: string };
  expect([stateAt('b', page), stateAt('c', page), stateAt('a', null)].map(paneAfter)).toEqual([
    'b',
    'c',
    'a',
  ]);
});
