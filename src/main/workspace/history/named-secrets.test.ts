import { expect, test } from 'vitest';
import { storedText } from './stored-text';

// Each secret is between « and ».
test.each([
  'PASSWORD=«hunter2» ./deploy',
  'export DB_PASS=«1» MYSQL_PWD=«a\\ b»; echo 1',
  `PGPASSWORD='«$two words»' psql && API_KEY="«a \\" b»" run`,
  `TOKEN='«it'\\''s»' run`,
  '$env:MY_SECRET = "«hunter2»"',
  'tool --password=«hunter2» --api-key «abc» -v',
  'psql "host=a password=«hunter2»" -c "select 1"',
  `curl -H "Authorization: Bearer «abc.def»" -H 'X-Api-Key: «abc»' a.org`,
  `curl 'https://a.org/?access_token=«abc»&page=2'`,
  `curl -d '{"user":"bob","password": "«two words»"}' a.org`,
  'curl -d "{\\"token\\":\\"«abc»\\"}" a.org',
  'curl -s -u bob:«hunter2» a.org',
  'redis-cli -u redis://:«p@w»@host:6379/0',
  'mysql -u root -p«hunter2» shop',
  'sshpass -p «hunter2» ssh -p 22 box',
  'docker login -u bob -p «hunter2» a.org',
])('%s is masked', (marked) => {
  expect(storedText(marked.replaceAll(/[«»]/g, ''))).toEqual({
    command: marked.replaceAll(/«.*?»/g, '[masked]'),
    masked: true,
    truncated: false,
  });
});

test.each([
  'TOKEN=$(gh auth token) PASSWORD="$PW" SECRET=${A} API_KEY= run',
  'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" http://localhost:8080/@bob',
  'TOKEN_FILE=a PWD=/b bypass=1 run --max-tokens 5 --password-stdin c --no-password d --token --next',
  'grep -r "password=" a "b"; git commit -m "Fix token: it expired"',
  'mysql -p shop; mkdir -pv a; docker run -u 1:1 -p 80:80 a',
])('%s is kept whole', (command) => expect(storedText(command).command).toBe(command));
