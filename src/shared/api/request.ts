// An operation's input as an HTTP request, for clients.
import { type Input, type OperationName, routeOf } from './index';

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
  if (method !== 'GET') return { method, path, body: JSON.stringify(Object.fromEntries(rest)) };
  const query = [...rest].map(([field, value]) => `${field}=${encodeURIComponent(String(value))}`).join('&');
  return { method, path: query ? `${path}?${query}` : path };
}
