import { expect, test } from 'vitest';
import { taskName } from './names';

test.each([
  ['Fix the cart', 'fix-the-cart'],
  ['Please add discount codes to the checkout page of the shop', 'add-discount-codes'],
  ['Can you add a health check, and document it?', 'add-a-health-check'],
  ['Bug: the total is wrong when a code has expired', 'bug-the-total-is-wrong'],
  ["Let's rename user.id to account.id", 'rename-user-id-to-account-id'],
  ['Add sales tax\nIt depends on the state.', 'add-sales-tax'],
  ['修复登录页面，然后加测试', '修复登录页面-然后加测试'],
  ['?!', 'agent'],
  ['CON', 'con-work'],
])('the task %j is named %s', (task, name) => {
  expect(taskName(task)).toBe(name);
});
