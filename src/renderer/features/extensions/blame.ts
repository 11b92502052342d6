// Finds the extension behind an error that no error boundary saw, such as one from its own timer or its own button.
import { Component, type ReactNode } from 'react';
import type { Activation } from './activation';

/** Each activation, by the URL of its module. An ended one stays listed, since its timers and clean-ups may outlive it. */
const suspects = new Map<string, Activation>();

export function suspect(url: string, activation: Activation): void {
  suspects.set(url, activation);
}

function culprit(error: unknown, file = ''): Activation | undefined {
  const trace = `${file} ${error instanceof Error ? error.stack : ''}`;
  return [...suspects].find(([url, activation]) => trace.includes(url) || activation.wasRefused(error))?.[1];
}

export function listenForStrayErrors(): void {
  const take = (event: Event, error: unknown, file?: string): void => {
    const activation = culprit(error, file);
    if (!activation) return;
    event.preventDefault();
    activation.caught(error);
  };
  window.addEventListener('error', (event) => take(event, event.error, event.filename));
  window.addEventListener('unhandledrejection', (event) => take(event, event.reason));
}

/**
 * When a view throws as it unmounts, its error boundary has gone with it, and React would empty the page. This mounts the
 * children afresh instead.
 */
export class UnmountBoundary extends Component<{ children: ReactNode }, { foreign?: { error: unknown } }> {
  override state: { foreign?: { error: unknown } } = {};

  static getDerivedStateFromError(error: unknown): { foreign?: { error: unknown } } {
    return culprit(error) ? {} : { foreign: { error } };
  }

  override componentDidCatch(error: unknown): void {
    culprit(error)?.fail(error);
  }

  override render(): ReactNode {
    if (this.state.foreign) throw this.state.foreign.error;
    return this.props.children;
  }
}
