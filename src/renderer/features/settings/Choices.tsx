// One of a few values, as radio buttons: a row of words, or swatches where the values are themes.
import type { ReactNode } from 'react';
import { type Theme, THEMES } from '@shared/themes';

interface Props {
  id: string;
  choices: readonly string[];
  chosen: string;
  onChoose: (choice: string) => void;
}

const THEME_BY_ID = new Map<string, Theme>(Object.entries(THEMES));

function Swatch({ theme: { label, background, foreground, ansi } }: { theme: Theme }): ReactNode {
  return (
    <>
      <span className="swatch" style={{ background }} aria-hidden>
        {[ansi[2], ansi[4], foreground, ansi[1], ansi[3], ansi[5], foreground, ansi[6]].map(
          (colour, index) => (
            <i key={index} style={{ background: colour }} />
          ),
        )}
      </span>
      <span className="clip">{label}</span>
    </>
  );
}

export function Choices({ id, choices, chosen, onChoose }: Props): ReactNode {
  return (
    <div
      className={choices.every((choice) => THEME_BY_ID.has(choice)) ? 'swatches' : 'segments'}
      role="radiogroup"
      aria-labelledby={`${id}-label`}
      aria-describedby={`${id}-about ${id}-error`}
    >
      {choices.map((choice) => {
        const theme = THEME_BY_ID.get(choice);
        return (
          <label key={choice}>
            <input type="radio" name={id} checked={choice === chosen} onChange={() => onChoose(choice)} />
            {theme ? <Swatch theme={theme} /> : choice.charAt(0).toUpperCase() + choice.slice(1)}
          </label>
        );
      })}
    </div>
  );
}
