import { omitBy, partition, pickBy } from 'es-toolkit';
import type { CallName, Input, Output } from '@shared/api';
import type { machineOperations } from '@shared/api/machines';
import { settingsOperations } from '@shared/api/settings';
import { RequestError } from '@shared/errors';
import { isWindowSetting } from '@shared/settings/of-window';
import type { Machine } from '../../machines/tandems/machine';
import type { Uses } from '../services';
import { parseInput } from './fields';
import type { Handlers } from './handler';

/** A page's call, made on another machine. */
export function callOn(
  { settings }: Uses<'settings'>,
  machine: Machine,
  name: CallName,
  input: object,
): unknown {
  if (name === 'extensions.client' || name.startsWith('machines.'))
    throw new RequestError(403, `${name} is for this machine only.`);
  if (name !== 'settings.update') return machine.call(name, input as Input<CallName>);
  const { set, reset } = parseInput(settingsOperations[name].input, { ...input }) as Required<
    Input<typeof name>
  >;
  const isHere = (_value: unknown, key: string): boolean => isWindowSetting(key);
  const [resetHere, resetThere] = partition(reset, isWindowSetting);
  const [here, there] = [
    { set: pickBy(set, isHere), reset: resetHere },
    { set: omitBy(set, isHere), reset: resetThere },
  ];
  const isEmpty = (changes: typeof here): boolean =>
    Object.keys(changes.set).length + changes.reset.length === 0;
  if (!isEmpty(here)) settings.update(here);
  return isEmpty(there) && !isEmpty(here) ? settings.state : machine.call(name, there);
}

export function machineHandlers({
  machines,
  workspaces,
}: Uses<'machines' | 'workspaces'>): Handlers<keyof typeof machineOperations> {
  const list = (): Output<'machines.list'> => ({
    machines: machines.all.map(({ summary, mirror }) => ({
      ...summary,
      panes: Object.values(mirror.state?.panes ?? {}).map(({ id, title, status }) => ({
        block_id: id,
        title,
        status,
      })),
    })),
  });
  return {
    'machines.list': list,

    async 'machines.add'({ connection, home, show }) {
      const { id } = await machines.add(connection, home?.replace(/(?<=.)\/+$/, '') || null);
      if (show) workspaces.activate(workspaces.active, id);
      return { id, ...list() };
    },

    'machines.connect': ({ id }) => machines.get(id).connect(),

    async 'machines.remove'({ id }) {
      const machine = machines.get(id);
      if (workspaces.activeMachine === id) workspaces.activate(workspaces.active);
      return { note: await machines.remove(machine) };
    },

    'machines.forward': async ({ id, port }) => ({ port: await machines.get(id).forwards.open(port) }),

    'machines.show': ({ machine }) =>
      workspaces.activate(workspaces.active, machine && machines.get(machine).id),

    'machines.upload'({ machine, name }, { body }) {
      if (!body) throw new RequestError(400, "Send the file's bytes as the body.");
      return machines.get(machine).request((endpoint) => endpoint.call('attachments.upload', { name }, body));
    },

    'machines.attachment': ({ machine, id, form }) =>
      machines.get(machine).request((endpoint) => endpoint.file('attachments.get', { id, form })),
  };
}
