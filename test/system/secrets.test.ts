import { expect, test } from "bun:test";
import { findCredentials, redactSecrets } from "../../src/system/secrets.ts";

const RANDOM = "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8";

test.each([
  `ghp_${RANDOM}`,
  `sk-ant-api03-${RANDOM}`,
  `AKIA${"IOSFODNN7EXAMPLE"}`,
  `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${RANDOM}\n-----END RSA PRIVATE KEY-----`,
  `postgres://app:${RANDOM}@db.example.com/app`,
  `Authorization: Bearer ${RANDOM}`,
  `aws_secret_access_key = ${RANDOM}`,
  `**API key:** \`${RANDOM}\``,
  `DB_PASSWORD="${RANDOM.slice(0, 9)}!"`,
  `the staging password is ${RANDOM.slice(0, 9)}`,
  `数据库密码：${RANDOM.slice(0, 9)}，不要外传`,
  `password    = ${RANDOM.slice(0, 9)}`,
  `mysql -u root -p${RANDOM.slice(0, 9)} app`,
  `curl -u admin:${RANDOM.slice(0, 9)} https://ci.example.com`,
  `deploy --token ${RANDOM}`,
])("finds and redacts %j", (text) => {
  expect(findCredentials(text)).not.toBeEmpty();
  expect(redactSecrets(text)).not.toMatch(/A1b2C3|IOSF/);
});

test.each([
  "The token lives in GITHUB_TOKEN; the password is in 1Password.",
  "password: $DB_PASSWORD1",
  "password: <your-password-1>",
  "password = hash2(input)",
  "password: argon2id, 64 MiB",
  "secret: op://vault/item1/field",
  "api_key = process.env.API_KEY_2",
  "token: refresh-token-rotation-v2",
  "postgres://app:password@localhost/app",
  "Fixed in 4f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39, see task-2026-03-01-migration-of-the-queue",
  "The password is required for step 2.",
  "postgres://postgres:postgres@localhost/test",
  "npm_package_devDependencies_typescript_eslint",
  `ghp_${"X".repeat(36)}`,
  'password = "your-password-here"',
  "DB_PASSWORD=changeme",
  "connect(password=hashed_value)",
  "密码：使用argon2id加密，至少12位",
  "mysql -u root -p app2024",
  "curl -u admin:$TOKEN2 https://ci.example.com",
])("passes %j", (text) => {
  expect(findCredentials(text)).toEqual([]);
});

test.each([
  `ghp_${"abcdef".repeat(6)}`,
  `sk-ant-${"abcdef".repeat(6)}`,
  'password = "correct-horse-battery"',
  "DB_PASSWORD=opensesame",
])("finds %j, which has no digit", (text) => {
  expect(findCredentials(text)).not.toBeEmpty();
});

test("a megabyte of blanks after the start of a key does not stall the search", () => {
  expect(findCredentials(`-----BEGIN ${"PRIVATE"} KEY-----${" ".repeat(1_000_000)}!`)).toHaveLength(1);
});

test.each([
  "redis-cli -h cache -a opensesame ping",
  "valkey-cli --pass 'opensesame' info",
  "redis-cli auth default opensesame",
  "REDISCLI_AUTH=opensesame redis-cli ping",
  "mongosh -u root -p opensesame",
  "docker login -u ci -p opensesame registry.example.com",
  "sqlcmd -S db -U sa -P opensesame",
  "ldapsearch -x -w opensesame",
  "http -a admin:opensesame :8000",
  "psql -c \"alter role app with password 'opensesame'\"",
])("the password in `%s` is redacted", (command) => {
  expect(redactSecrets(command)).toContain("[redacted]");
  expect(redactSecrets(command)).not.toContain("opensesame");
});

test.each(["docker run -p 8080:80 app", "git commit -a -m fix", "ls -a src", "PASS=3 FAIL=0"])(
  "`%s` holds none",
  (command) => {
    expect(redactSecrets(command)).toBe(command);
  },
);
