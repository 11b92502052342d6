// Pretends to deploy. It asks for a password as a real script would, and throws away whatever is typed.
process.stdin.setRawMode(true);
process.stdout.write('Password for staging: ');
process.stdin.on('data', (keys) => {
  const cancelled = keys.includes('\x03');
  if (!cancelled && !keys.includes('\r') && !keys.includes('\n')) return;
  console.log(
    cancelled ? '\nCancelled.' : '\n\x1b[32m✓\x1b[0m Pretended to deploy. Nothing left this computer.',
  );
  process.exit(cancelled ? 130 : 0);
});
