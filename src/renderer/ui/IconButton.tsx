import type { ComponentProps, ComponentType, ReactNode } from 'react';

interface Props extends ComponentProps<'button'> {
  icon: ComponentType;
  /** Its accessible name. */
  label: string;
  /** A click on it leaves the keyboard where it is, such as in a terminal. */
  keepsKeyboard?: boolean;
}

export function IconButton(props: Props): ReactNode {
  const { icon: Icon, label, keepsKeyboard, className = '', ...button } = props;
  return (
    <button
      className={`icon-button ${className}`.trim()}
      aria-label={label}
      onMouseDown={(event) => keepsKeyboard && event.preventDefault()}
      {...button}
    >
      <Icon />
    </button>
  );
}
