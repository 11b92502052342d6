// A field for a string, a number or a list. It saves on Enter, on leaving it, and when the page closes,
// never per key: half an address or half a scrollback length must not take effect.
import type { ChangeEvent, ReactNode } from 'react';
import type { Shape } from '@shared/settings/describe';
import { onEnter } from '../../ui/ime';

interface Props {
  id: string;
  type: Shape['type'];
  text: string;
  placeholder: string | undefined;
  secret?: boolean | undefined;
  invalid: boolean;
  onEdit: (text: string) => void;
  onCommit: () => void;
}

export function TextControl(props: Props): ReactNode {
  const { id, type, text, placeholder, secret, invalid, onEdit, onCommit } = props;
  const common = {
    id,
    className: 'field',
    value: text,
    placeholder,
    spellCheck: false,
    'aria-invalid': invalid,
    'aria-describedby': `${id}-about ${id}-error`,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => onEdit(event.target.value),
    onBlur: onCommit,
  };
  if (type === 'array') return <textarea {...common} />;
  return (
    <input
      {...common}
      {...(secret && { type: 'password', autoComplete: 'off' })}
      inputMode={type === 'string' ? 'text' : 'decimal'}
      onKeyDown={onEnter(() => onCommit())}
    />
  );
}
