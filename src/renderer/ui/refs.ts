// Ref callbacks that act once, when their element appears or is first given the ref.

export const focusRef = (element: HTMLElement | null): void => element?.focus();

export const revealRef = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' });
