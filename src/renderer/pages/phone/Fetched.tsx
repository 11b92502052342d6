// A part of the page whose code is fetched when first shown. A browser does not ask twice for a module that failed.
import { Component, type ReactNode, Suspense } from 'react';

export class Fetched extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    if (!this.state.failed) return <Suspense>{this.props.children}</Suspense>;
    return (
      <div className="empty" role="alert">
        <h2>This could not be shown</h2>
        <p>The network may have dropped while it loaded, or Tandem was updated.</p>
        <button className="button" onClick={() => location.reload()}>
          Reload
        </button>
      </div>
    );
  }
}
