import { Component, type ReactNode } from 'react';

interface Props {
  /** What to draw once the children have thrown. */
  instead?: (error: unknown) => ReactNode;
  onError?: (error: unknown) => void;
  children: ReactNode;
}

/** Keeps an error in drawing its children from taking the page with it. React logs the error. */
export class Boundary extends Component<Props, { caught?: { error: unknown } }> {
  override state: { caught?: { error: unknown } } = {};

  static getDerivedStateFromError(error: unknown): { caught: { error: unknown } } {
    return { caught: { error } };
  }

  override componentDidCatch(error: unknown): void {
    this.props.onError?.(error);
  }

  override render(): ReactNode {
    return this.state.caught ? this.props.instead?.(this.state.caught.error) : this.props.children;
  }
}
