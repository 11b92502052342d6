// Each provider's model, mode and arguments in the launcher: those that the project remembers, and the person's edits.
import { useState } from 'react';
import type { LaunchOptions } from '@shared/launch';
import { lookUp } from '@shared/look-up';
import { usePolled } from '../../client/use-polled';
import { lineOf, wordsIn } from '../../ui/words';
import { useWorkbench } from '../../workbench/workbench';

/** As the fields have them. */
export interface Typed {
  model: string;
  mode: string;
  args: string;
}

export interface ProviderOptions {
  of(provider: string): Typed;
  edit(provider: string, changes: Partial<Typed>): void;
  /** Only what was edited. The services add what the project remembers, which may not have been shown yet. */
  toSend(provider: string): LaunchOptions;
}

export function useOptions(cwd: string, conversation: boolean): ProviderOptions {
  const { client } = useWorkbench();
  const { value } = usePolled(
    (name, input) => client.call(name, input),
    'providers.remembered',
    { cwd, view: conversation ? 'agent' : 'term' },
    true,
    '',
  );
  const [edits, setEdits] = useState<Record<string, Partial<Typed>>>({});
  return {
    of(provider) {
      const { model = '', mode = '', args = [] } = lookUp(value?.options ?? {}, provider) ?? {};
      return { model, mode, args: lineOf(args), ...lookUp(edits, provider) };
    },
    edit: (provider, changes) =>
      setEdits({ ...edits, [provider]: { ...lookUp(edits, provider), ...changes } }),
    toSend(provider) {
      const { args: line, ...named } = lookUp(edits, provider) ?? {};
      const args = line === undefined ? undefined : wordsIn(line);
      if (line !== undefined && !args) throw new Error('A quote is not closed in the arguments.');
      return { ...named, args };
    },
  };
}
