// The object that a client half is given.
import { Puzzle } from 'lucide-react';
import type { CardAction, ClientApi, Panel, Undo } from 'tandem-extension';
import type { CallName } from '@shared/api';
import { PANEL_ID_CHARS } from '@shared/api/panels';
import type { PaneId } from '@shared/ids';
import type { PaneState } from '@shared/state';
import { addTo, type LiveList } from '../../ui/live-list';
import { returnKeyboard } from '../../workbench/keyboard';
import { openPanel, togglePanel } from '../../workbench/panels/actions';
import type { Activation } from './activation';
import { containedNews, containedView } from './boundaries';
import { cardActions } from './CardActions';
import { widgets } from './PaneExtras';
import { PrivateTerminal } from './PrivateTerminal';
import { useAgentCommands } from './use-agent-commands';

type Shape = Record<string, 'text' | 'function' | 'component'>;

/** Plain JavaScript has no compiler to do this, and Tandem draws these values outside any error boundary. */
function check(what: string, given: object, shape: Shape): void {
  for (const [field, kind] of Object.entries(shape)) {
    const value: unknown = (given as Record<string, unknown> | undefined)?.[field];
    const fits =
      kind === 'text'
        ? typeof value === 'string' && value !== ''
        : typeof value === 'function' || (kind === 'component' && value instanceof Object);
    if (!fits) throw new Error(`${what} needs "${field}", as ${kind === 'text' ? kind : `a ${kind}`}.`);
  }
}

function addPanel(activation: Activation, panel: Panel): Undo {
  const { workbench, extension } = activation;
  check('A panel', panel, { id: 'text', title: 'text', View: 'component' });
  const { id, title } = panel;
  if (id.length > PANEL_ID_CHARS) throw new Error(`A panel's id has at most ${PANEL_ID_CHARS} characters.`);
  const { panels } = workbench.state;
  const holder = panels.find((other) => other.id === id);
  if (holder) {
    const owner = holder.extension ? `the extension ${holder.extension}` : 'Tandem';
    throw new Error(`The panel id "${id}" is taken by ${owner}.`);
  }
  const added = {
    id,
    title,
    extension: extension.name,
    icon: panel.icon ? containedView(activation, panel.icon) : Puzzle,
    available: activation.predicate((pane: PaneState) => !panel.available || panel.available(pane)),
    active: activation.predicate((pane: PaneState) => panel.active?.(pane)),
    View: containedView(activation, panel.View),
  };
  // By name, so that the header is the same whichever extension loads first.
  const before = panels.filter((other) => other.extension !== undefined && other.extension <= extension.name);
  workbench.set({ panels: panels.toSpliced(before.length, 0, added) });
  return () => workbench.set({ panels: workbench.state.panels.filter((other) => other !== added) });
}

/** The part of the extension API that other features carry out. What is passed to it is checked, and cannot throw. */
export type FeatureApi = Pick<ClientApi, 'onOpenJob' | 'addVoiceWindow' | 'openVoiceWindow'> &
  Omit<ClientApi['views'], 'Terminal'>;

export function clientApi(activation: Activation, features: FeatureApi): ClientApi {
  const { workbench } = activation;
  const { name } = activation.extension;
  const { client } = workbench;
  const contribute = <T,>(list: LiveList<T>, item: T): Undo => activation.own(() => addTo(list, item));
  const onPanel = (act: typeof openPanel) => (id: string, panel: string) => {
    const pane = workbench.state.app.panes[id as PaneId];
    if (pane && !activation.ended) act(workbench, pane, panel);
  };
  return {
    name,
    call: <Result,>(operation: string, fields = {}) =>
      activation.answer(client.call(operation as CallName, fields)) as Promise<Result>,
    async request<Result>(method: string, path: string, body: object = {}) {
      const asked = client.call('extensions.request', { name, method, path, body: { ...body } });
      return (await activation.answer(asked)).result as Result;
    },
    addPanel: (panel) => activation.own(() => addPanel(activation, panel)),
    openPanel: onPanel(openPanel),
    togglePanel: onPanel(togglePanel),
    addCardAction(action) {
      check('A card action', action, { label: 'text', when: 'function', run: 'function' });
      return contribute<CardAction>(cardActions, {
        label: action.label,
        when: activation.predicate((card) => action.when(card)),
        run: activation.handler((card, pane) => action.run(card, pane)),
      });
    },
    onOpenJob(open) {
      const contained = activation.handler(open);
      return activation.own(() => features.onOpenJob((key, pane) => void contained(key, pane)));
    },
    addCommand(command) {
      check('A command', command, { id: 'text', title: 'text', run: 'function' });
      const id = `${name}/${command.id}` as const;
      if (workbench.addedCommands.getState().some((other) => other.id === id))
        throw new Error(`The command id "${command.id}" is used twice.`);
      const run = activation.handler((pane: Parameters<typeof command.run>[0]) => command.run(pane));
      return contribute(workbench.addedCommands, { id, title: command.title, run });
    },
    addWidget: (View) => contribute(widgets, containedView(activation, View)),
    addVoiceWindow(window) {
      check('A voice window', window, { id: 'text', title: 'text', View: 'component' });
      const { id, title, key } = window;
      if (key !== undefined) check('A voice window', window, { key: 'text' });
      const contained = {
        id,
        title,
        ...(key && { key }),
        ...(window.useNews && { useNews: containedNews(activation, (pane) => window.useNews?.(pane)) }),
        View: containedView(activation, window.View),
      };
      return activation.own(() => features.addVoiceWindow(contained));
    },
    openVoiceWindow: (pane, id) => !activation.ended && features.openVoiceWindow(pane, id),
    views: {
      Terminal: ({ onEnded, onMissedOutput, ...props }) => (
        <PrivateTerminal
          key={props.shell}
          {...props}
          // These two run inside the page's stream, which an extension's error must not break.
          onEnded={(code) => void activation.handler(() => onEnded?.(code))()}
          onMissedOutput={() => void activation.handler(() => onMissedOutput?.())()}
        />
      ),
      JobRow: features.JobRow,
      JobOutput: features.JobOutput,
    },
    useAgentCommands,
    os: workbench.state.app.os,
    returnKeyboard: (pane) => returnKeyboard(workbench, pane as PaneId),
  };
}
