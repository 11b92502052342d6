/** @param {{ cents: number, quantity: number }[]} items */
export function total(items) {
  const lines = items.map((item) => item.cents * item.quantity);
  return lines.reduce((sum, line) => sum + line, 0);
}
