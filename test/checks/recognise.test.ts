import { describe, expect, test } from "bun:test";
import { resolve } from "node:path";
import { commandsOf } from "../../src/checks/command-line.ts";
import { declaredRuns } from "../../src/checks/declared.ts";
import { recogniseCheck } from "../../src/checks/recognise.ts";
import { writesOf } from "../../src/checks/writes.ts";
import { isCode } from "../../src/snapshots/code.ts";

const checksIn = async (line: string, dialect?) =>
  (await commandsOf(line, "/project", dialect)).flatMap((command) => recogniseCheck(command) ?? []);
const list = (text: string) => text.trim().split(/\s*\n\s*| {2,}/);

const KINDS = {
  test: list(`
    npm test   npm t   npm run test:unit   npm --prefix web test   npm -w api test   yarn workspace web test   pnpm -r test
    pnpm vitest run   npx jest -c ci.js   pnpm exec jest   yarn jest   npx --yes vitest@3 run   bunx mocha   ./node_modules/.bin/jest --ci
    bun test src/a.test.ts   bun run test   deno test -A   deno task test   node --test   node --import tsx --test   npx playwright test
    turbo run lint test   pnpm turbo run test   yarn nx test web   nix develop -c cabal test   nix shell nixpkgs#go --command go test   devbox run pytest
    mix precommit   nx run-many -t lint test build   nx affected --targets=lint,test
    turbo run test   npx nx test web   node node_modules/jest/bin/jest.js   pnpm --filter web exec vitest run
    pytest -xvs   python3.12 -m pytest   .venv/bin/pytest   uv run --with httpx pytest   poetry run pytest   tox -e py312
    python -m unittest discover   python manage.py test   ./manage.py test   coverage run -m pytest   python tests/test_a.py
    python -W error -m pytest   python -m coverage run -m unittest   hatch run test   pdm run test
    cargo test --workspace   cargo +nightly test   cargo nextest run   go test -race ./...   go -C api test ./...
    ./gradlew :app:test   gradle clean build   ./gradlew testDebugUnitTest   mvn -q clean verify   ./mvnw test   sbt test   sbt "testOnly a.B"
    dotnet test -c Release   bundle exec rspec   bin/rails test   bundle exec rake   rake spec   ruby -Itest test/user_test.rb
    vendor/bin/phpunit   php vendor/bin/pest   php artisan test   composer test   swift test   xcodebuild -scheme App test
    MIX_ENV=test mix test   dart test   flutter test   ctest --test-dir build   meson test -C build   make -C src test   make check
    cmake --build build --target test   just test   task test   bazel test //...   zig build test   bats test   ./scripts/test.sh
    mise run test -- -run TestPut ./store/...   rtk pytest -q   rtk proxy go test ./...   rtk test cargo test   npm run test:server   ./build/parser_test
    Rscript -e 'testthat::test_dir("tests")'   Rscript -e 'devtools::test()'   Rscript tests/testthat.R   R CMD check .   julia -e 'using Pkg; Pkg.test()'
    bash run_tests.sh   time nice npm test   docker compose exec web pytest   bash -c 'cd api && go test ./...'   fable check -- pytest
  `),
  types: list(
    "npx tsc --noEmit   tsc -p .   npm run typecheck   mypy src   cargo check   dart analyze   vendor/bin/phpstan analyse",
  ),
  lint: list(
    "npx eslint .   npm run lint   ruff check   cargo clippy   go vet ./...   bash -n a.sh   node --check a.js   php -l a.php   prek run -a   rtk lint   npm run lint:docs",
  ),
  build: list(`
    npm run build   cargo build   cargo test --no-run   go build ./...   make   make -j 8   make clean all   gcc-14 -o a a.c   mvn compile   dotnet build
    bun run build:dev   rtk cargo build   mvn package -DskipTests   ./gradlew build -x test   cmake --build build   python -m py_compile a.py
  `),
  run: list("cargo run -- --help   go run .   npm start   dotnet run   go test -bench . -run XXX"),
};

const NO_CHECKS = list(`
  echo pytest   which pytest   command -v jest   pytest --version   tsc -v   cargo test --help   pytest --collect-only   jest --listTests
  npm install   npm ci   npm i -D jest   pip install pytest   python -m pip install pytest   yarn add vitest   cargo add test   go mod tidy
  npm view jest   npm run   npm run dev   npm run test:watch   jest --watch   tsc --init   npx playwright install   make clean   make install
  make -n test   just --list   ./gradlew tasks   mvn dependency:tree   cat test.log   grep -r "npm test" .   ls tests   test -f a   true
  git commit -m "npm test"   prettier --write .   cargo fmt   black .   ruff format   npm run format   mkdir test   go test -list .
  cargo test -- --list   bundle install   dotnet restore   mix deps.get   fable check -- true   fable card add x --accept "npm test"
  npm run test:dev   rtk git status   /tmp/app-test status   bash test-harness.sh start   yarn why jest   npm uninstall mocha   python -c "print('pytest')"   node scripts/make-test-data.js   vitest list
`);

for (const [kind, commands] of Object.entries(KINDS)) {
  describe(kind, () => {
    test.each(commands)("%s", async (line) =>
      expect((await checksIn(line)).map((check) => check.kind)).toEqual([kind]),
    );
  });
}

describe("no check", () => {
  test.each(NO_CHECKS)("%s", async (line) => expect(await checksIn(line)).toEqual([]));
});

test.each([
  "npm.cmd test",
  ".\\gradlew.bat test",
  "& dotnet test",
  "Invoke-Pester",
  ".\\.venv\\Scripts\\pytest.exe -q",
])("PowerShell: %s", async (line) => expect(await checksIn(line, "powershell")).toMatchObject([{ kind: "test" }]));

test.each([
  ["pytest -q -n 4 --tb short tests/", [], []],
  ["pytest tests/test_a.py -k empty", ["tests/test_a.py"], ["-k empty"]],
  ["npm run test:e2e", ["e2e"], []],
  ["npm test -- --coverage", [], []],
  ["npm test -- src/a.test.ts", ["src/a.test.ts"], []],
  ["go test -count=1 ./...", [], []],
  ["go test -run TestPut ./store/...", ["store"], ["-run TestPut"]],
  ["cargo test -p core", ["core"], []],
  ["mvn clean test -Dtest=AppTest", [], ["-Dtest AppTest"]],
  ["make clean test", [], []],
  ["make lint test", [], []],
])("%s selects %j and %j", async (line, targets, filters) => {
  expect(await checksIn(line)).toMatchObject([{ targets, filters }]);
});

test.each([
  ["ls -la | grep a; git status; sed -n 1p a.ts; npm test; npm ls 2>/dev/null", [], false],
  ["sed -i.bak -e s/a/b/ a.ts b.ts", ["a.ts", "b.ts"], false],
  ["cp /tmp/a.ts src/a.ts", ["src/a.ts"], false],
  ["echo x >> a.ts", ["a.ts"], false],
  ["npx eslint --fix .", [], true],
  ["git ls-files | xargs sed -i s/a/b/", [], true],
  ["git apply fix.patch", [], true],
  ["git --work-tree . apply fix.patch", [], true],
  ["sd old new a.ts; npx rimraf b", ["a.ts", "b"], false],
  ["sort -k 2 -o words.txt words.txt", ["words.txt"], false],
  ["./codemod", [], true],
])("%s writes %j, and unnamed files: %j", async (line, paths, unnamed) => {
  const writes = (await commandsOf(line, process.cwd())).map((command) => writesOf(command, recogniseCheck(command)));
  expect(writes.flatMap((each) => each.paths)).toEqual(paths.map((path) => resolve(path)));
  expect(writes.some((each) => each.unnamed)).toBe(unnamed);
});

test("documentation, licences, fable's files and what checks leave behind are not code", () => {
  const prose = list(
    "README.md   docs/a.rst   LICENSE   LICENSE-MIT   notes.txt   .fable/config.jsonc   docs/a.png   a/__pycache__/b.pyc",
  );
  const code = list(
    "src/license.ts   history.py   docs/conf.py   requirements-dev.txt   CMakeLists.txt   Makefile   package.json",
  );
  expect(prose.filter(isCode)).toEqual([]);
  expect(code.filter(isCode)).toEqual(code);
});

test.each([
  ["npm test --workspace packages/core", "npm run test -w packages/core", true],
  ["pnpm --filter core test", "pnpm --filter=core run test", true],
  ["cargo test -p core", "cargo test --package core --quiet", true],
  ["pnpm --filter core test", "pnpm --filter plugin test", false],
  ["cargo test -p core", "cargo test -p core parses", false],
])("the declared `%s` is run by `%s`: %j", async (core, line, expected) => {
  const runs = await declaredRuns(await commandsOf(line, "/project"), { core }, "/project");
  expect(runs.length > 0).toBe(expected);
});
