// Stands in for a server's log, and tells the terminal that it is at work.
const GOODS = ['tea', 'coffee', 'scone', 'cocoa', 'biscuit'];
let count = 0;

function order() {
  count++;
  console.log(
    `\x1b[2m#${1000 + count}\x1b[0m \x1b[32msold\x1b[0m ${(count % 3) + 1} × ${GOODS[count % GOODS.length]}`,
  );
}

console.log('\x1b]7501;state=working\x1b\\\x1b[2mMade-up orders\x1b[0m');
while (count < 6) order();
setInterval(order, 3000);
