// An operation's input as an HTTP request, for clients.
import { type Input, type OperationName, operations, routeOf } from './index';

/** Fields that the path does not take go in the body, or in the query of a GET or of an upload. */
export function requestFor<N extends OperationName>(
  name: N,
  input: Input<N>,
): { method: string; path: string; body?: string } {
  const { method, path: pattern } = routeOf(name);
  const rest = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = pattern.replaceAll(/:(\w+)/g, (_, field: string) => {
    const value = encodeURIComponent(String(rest.get(field)));
    rest.delete(field);
    return value;
  });
  if (method !== 'GET' && !('body' in operations[name]))
    return { method, path, body: JSON.stringify(Object.fromEntries(rest)) };
  const query = [...rest].map(([field, value]) => `${field}=${encodeURIComponent(String(value))}`).join('&');
  return { method, path: query ? `${path}?${query}` : path };
}
