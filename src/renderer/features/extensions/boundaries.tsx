// An extension's components and hooks, wrapped so that an error in one turns it off and leaves the page standing.
import { type ComponentType, type ReactNode, Suspense, useEffect, useRef, useState } from 'react';
import { createRoot, type Root } from 'react-dom/client';
import type { Pane } from 'tandem-extension';
import { Boundary } from '../../ui/Boundary';
import { WorkbenchContext } from '../../workbench/workbench';
import type { Activation } from './activation';

export function containedView<Props extends object>(
  activation: Activation,
  View: ComponentType<Props>,
): (props: Props) => ReactNode {
  return (props) => (
    <Boundary onError={(error) => activation.fail(error)}>
      <Suspense>
        <View {...props} />
      </Suspense>
    </Boundary>
  );
}

/**
 * Counts the changes in what `useNews` gives. No boundary can stand between a hook and the component that calls it,
 * so the extension's runs in a React root of its own.
 */
export function containedNews(
  activation: Activation,
  useNews: (pane: Pane) => unknown,
): (pane: Pane) => number {
  const Listener = containedView(activation, ({ pane, onNews }: { pane: Pane; onNews: () => void }) => {
    const news = useNews(pane);
    const last = useRef(news);
    useEffect(() => {
      if (!Object.is(last.current, news)) onNews();
      last.current = news;
    });
    return null;
  });
  return function useCount(pane) {
    const [count, setCount] = useState(0);
    const root = useRef<Root>(undefined);
    useEffect(() => {
      const made = (root.current = createRoot(document.createElement('div')));
      // One root cannot be unmounted while another commits.
      return () => queueMicrotask(() => made.unmount());
    }, []);
    useEffect(() => {
      root.current?.render(
        <WorkbenchContext value={activation.workbench}>
          <Listener key={pane.id} pane={pane} onNews={() => setCount((before) => before + 1)} />
        </WorkbenchContext>,
      );
    }, [pane]);
    return count;
  };
}
