import { Check, Copy, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { IconButton } from '../../ui/IconButton';
import { useEntryActions } from '../entry-actions';

/** Long enough to be noticed. */
const OUTCOME_MS = 1500;
const OUTCOMES = { Copied: Check, 'Could not copy': X };

export function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const actions = useEntryActions();
  const [outcome, setOutcome] = useState<keyof typeof OUTCOMES>();
  useEffect(() => {
    if (!outcome) return undefined;
    const timer = setTimeout(() => setOutcome(undefined), OUTCOME_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  const copy = (): void => {
    actions.copy(text).then(
      () => setOutcome('Copied'),
      () => setOutcome('Could not copy'),
    );
  };
  const icon = outcome ? OUTCOMES[outcome] : Copy;
  const words = outcome ?? label;
  return <IconButton icon={icon} className="copy" label={words} title={words} onClick={copy} />;
}
