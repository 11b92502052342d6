import type { ComponentType, ReactNode } from 'react';
import type { Outlets } from './outlets';
import { useWorkbench } from './workbench';

/** What every feature draws in one outlet, in the order of the page's list of features. */
export function Outlet<Name extends keyof Outlets>({
  name,
  ...props
}: { name: Name } & Outlets[Name]): ReactNode {
  return useWorkbench().features.map(({ outlets }, key) => {
    const View = outlets?.[name] as ComponentType<object> | undefined;
    return View && <View key={key} {...props} />;
  });
}
