/** A review's shortcuts are single letters, which stay letters while the person is typing. */
export function isShortcut(event: KeyboardEvent): boolean {
  const typing =
    event.target instanceof Element &&
    event.target.matches('textarea, select, input:not([type=checkbox], [type=radio])');
  return !(typing || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented);
}
