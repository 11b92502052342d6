import { total } from './cart.js';

const tea = { cents: 450, quantity: 1 };
const cases = [
  { name: 'an empty cart is free', got: total([]), wanted: 0 },
  { name: 'one tea costs 450', got: total([tea]), wanted: 450 },
  { name: 'three teas cost 1350', got: total([{ ...tea, quantity: 3 }]), wanted: 1350 },
];

for (const { name, got, wanted } of cases) {
  console.log(got === wanted ? `\x1b[32m✓\x1b[0m ${name}` : `\x1b[31m✗ ${name}, but got ${got}\x1b[0m`);
  if (got !== wanted) process.exitCode = 1;
}
