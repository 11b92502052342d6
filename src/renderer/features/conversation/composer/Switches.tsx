// The composer's switches for the permission mode and the model.
import { Cpu, Shield } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ConversationState } from '@shared/transcript';
import { ChoiceMenu } from './ChoiceMenu';
import type { Listing } from './use-listing';

interface Props {
  conversation: ConversationState;
  listing: Listing;
  onChoose: (choice: { mode: string } | { model: string }) => void;
}

export function Switches({ conversation, listing, onChoose }: Props): ReactNode {
  const { modes, mode, models, model, chosen_model, provider_name: provider } = conversation;
  const inUse = models.filter(({ id, resolves }) => id === model || resolves === model);
  // Several aliases may name one model, and the first of those is only the default's.
  const listed = inUse.find(({ id }) => id === chosen_model) ?? inUse.at(-1);
  return (
    <>
      {(modes.length > 0 || mode !== null) && (
        <ChoiceMenu
          label="Permission mode"
          icon={Shield}
          choices={modes}
          chosen={mode ?? undefined}
          // Until it has run, only the provider knows what its settings choose.
          current={modes.find(({ id }) => id === mode)?.name ?? mode ?? 'Its default mode'}
          provider={provider}
          listing={listing}
          onChoose={(id) => onChoose({ mode: id })}
        />
      )}
      <ChoiceMenu
        label="Model"
        icon={Cpu}
        open
        choices={models}
        chosen={listed?.id}
        current={listed?.name ?? model ?? 'Its default model'}
        provider={provider}
        listing={listing}
        onChoose={(id) => onChoose({ model: id })}
      />
    </>
  );
}
