// One row of a form: a label, a few radio buttons drawn side by side, and a line about the choice.
import './options.css';
import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useId } from 'react';

interface Props<Value> {
  label: string;
  options: {
    value: Value;
    label: string;
    icon?: LucideIcon;
    note?: string | undefined;
    disabled?: boolean;
  }[];
  chosen: Value;
  onChoose: (value: Value) => void;
  about?: ReactNode;
}

export function Options<Value>({ label, options, chosen, onChoose, about }: Props<Value>): ReactNode {
  const id = useId();
  return (
    <div className="form-row">
      <span id={id}>{label}</span>
      <div className="form-options" role="radiogroup" aria-labelledby={id} aria-describedby={`${id}-about`}>
        {options.map(({ value, icon: Icon, ...option }) => (
          <label key={option.label}>
            <input
              type="radio"
              name={id}
              checked={value === chosen}
              disabled={option.disabled}
              onChange={() => onChoose(value)}
            />
            <span>
              {Icon && <Icon />}
              {option.label}
            </span>
            {option.note && <small>{option.note}</small>}
          </label>
        ))}
      </div>
      {about && (
        <p id={`${id}-about`} className="muted">
          {about}
        </p>
      )}
    </div>
  );
}
