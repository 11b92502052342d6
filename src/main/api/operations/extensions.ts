import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { extensionOperations } from '@shared/api/extensions';
import { messageOf, RequestError } from '@shared/errors';
import { publicPane } from '../extensions/server-api';
import type { Uses } from '../services';
import { requestExtension } from './extension-calls';
import { directoryField } from './fields';
import type { Handlers } from './handler';
import { paneIdOf } from './ptyshell';

export function extensionHandlers(
  services: Uses<
    'access' | 'extensions' | 'jobs' | 'panes' | 'rights' | 'statuses' | 'system' | 'tools' | 'tracker'
  >,
): Handlers<keyof typeof extensionOperations> {
  const { access, extensions, system, tools } = services;
  return {
    'extensions.list': () => ({ extensions: extensions.all }),

    'extensions.install': ({ folder }) => extensions.install(directoryField(system, 'folder', folder)),

    'extensions.switch': ({ name, enabled }) => extensions.switch(name, enabled),

    'extensions.remove': ({ name }) => extensions.remove(name),

    async 'extensions.client'({ name }) {
      const { running } = extensions.get(name);
      if (!running) throw new RequestError(409, `The extension "${name}" is off.`);
      const { folder, manifest } = running.found;
      if (manifest.client === undefined)
        throw new RequestError(404, `The extension "${name}" has no client half.`);
      const read = (file: string): Promise<string> =>
        readFile(join(folder, file), 'utf8').catch((error: unknown) => {
          throw new RequestError(409, `${file} cannot be read (${messageOf(error)}).`);
        });
      return {
        script: await read(manifest.client),
        styles: manifest.styles ? await read(manifest.styles) : '',
      };
    },

    'extensions.fail'({ name, generation, error }) {
      const extension = extensions.get(name);
      if (extension.running?.activation.generation === generation) extension.fail(error);
    },

    async 'extensions.request'({ name, method, path, body }, call) {
      const answer = await requestExtension(services, call, {
        name,
        method,
        target: path,
        readBody: () => body,
      });
      if ('feed' in answer)
        throw new RequestError(400, `That route is a feed; read it at /api/x/${name}${path}.`);
      return { result: answer.json };
    },

    async 'tools.list'({ after }, { signal }) {
      if (after === tools.revision) await tools.nextChange(signal);
      return { tools: tools.all, revision: tools.revision };
    },

    async 'tools.call'({ name, input, agent_block_id }, { caller, signal }) {
      const tool = tools.get(name);
      const pane = access.pane(caller, paneIdOf(caller, agent_block_id));
      return { text: await tool.run(input, publicPane(services, pane), signal) };
    },
  };
}
