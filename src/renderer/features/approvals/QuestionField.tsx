// One of an agent's questions: its options, and room for the person's own words.
import { xor } from 'es-toolkit';
import { type ReactNode, useId, useState } from 'react';
import type { Question } from '@shared/api/approvals';
import { onEnter } from '../../ui/ime';

interface Props {
  question: Question;
  /** Several choices make one answer, with commas between them. */
  onChange(answer: string): void;
  onSubmit(): void;
}

export function QuestionField(props: Props): ReactNode {
  const { text, options, multiple } = props.question;
  const name = useId();
  const [{ chosen, own }, setAnswer] = useState({ chosen: [] as string[], own: '' });
  const change = (next: { chosen: string[]; own: string }): void => {
    setAnswer(next);
    props.onChange([...next.chosen, next.own.trim()].filter(Boolean).join(', '));
  };
  const choose = (label: string): void =>
    change(multiple ? { chosen: xor(chosen, [label]), own } : { chosen: [label], own: '' });
  return (
    <fieldset className="question">
      <legend>{text}</legend>
      {options.map(({ label, description }) => (
        <label key={label}>
          <input
            type={multiple ? 'checkbox' : 'radio'}
            name={name}
            checked={chosen.includes(label)}
            onChange={() => choose(label)}
          />
          <span>
            {label} <span className="muted">{description}</span>
          </span>
        </label>
      ))}
      <input
        className="field"
        aria-label="Your own answer"
        placeholder="Your own answer"
        value={own}
        onChange={(event) => change({ chosen: multiple ? chosen : [], own: event.target.value })}
        onKeyDown={onEnter(() => props.onSubmit())}
      />
    </fieldset>
  );
}
