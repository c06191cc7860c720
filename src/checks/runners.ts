import type { CheckKind } from "./check.ts";

type Entries = Partial<Record<CheckKind, string>>;

/**
 * Runners by ecosystem and kind, separated by commas. Each is a program, then the subcommand and flags that make it a
 * check. Programs that run named tasks, such as npm, make and Gradle, are in tasks.ts.
 */
const RUNNERS: Readonly<Record<string, Entries>> = {
  js: {
    test: "jest,vitest,mocha,ava,tap,tape,uvu,jasmine,karma start,playwright test,cypress run,wdio,cucumber-js,bun test,deno test,node --test,tsx --test,ng test,react-scripts test,ember test,hardhat test,web-test-runner,testcafe,nightwatch,detox test,vue-cli-service test:unit,rstest,elm-test",
    types: "tsc,tsgo,vue-tsc,svelte-check,flow check,deno check,astro check,nuxi typecheck,nuxt typecheck,tsd",
    lint: "eslint,oxlint,biome check,biome lint,biome ci,stylelint,standard,xo,prettier --check,prettier -c,deno lint,next lint,expo lint,rtk lint,dprint check,oxfmt --check,lint-staged,knip,ng lint,node --check,node -c",
    build:
      "vite build,next build,nuxt build,astro build,ng build,nest build,webpack,rollup,esbuild,tsup,parcel build,bun build,deno compile,react-scripts build,nuxi build,remix build,react-router build,docusaurus build,gatsby build,rspack,rsbuild build,tsdown,unbuild,expo export,electron-vite build,tauri build,elm make",
  },
  python: {
    test: "pytest,py.test,unittest,nose2,nosetests,tox,nox,behave,doctest,ward,trial,manage.py test,django-admin test,django test,setup.py test,hatch test",
    types: "mypy,pyright,basedpyright,pyre,pytype,ty check,pyrefly check",
    lint: "ruff check,ruff format --check,ruff .,pylama,flake8,pylint,pyflakes,pycodestyle,bandit,black --check,isort --check,isort --check-only,manage.py check",
    build: "py_compile,compileall,uv build,poetry build,hatch build,maturin build",
  },
  rust: {
    test: "cargo test,cargo t,cargo nextest run,cargo miri test,cargo llvm-cov,cargo tarpaulin,cross test,wasm-pack test",
    types: "cargo check,cargo c",
    lint: "cargo clippy,cargo fmt --check,cargo deny check,rustfmt --check",
    build: "cargo build,cargo b,cross build,rustc,wasm-pack build",
    run: "cargo run,cargo r,cargo bench",
  },
  go: {
    test: "go test,gotestsum,ginkgo",
    lint: "go vet,golangci-lint run,go tool golangci-lint,staticcheck,revive",
    build: "go build",
    run: "go run",
  },
  jvm: {
    test: "scala-cli test,kaocha",
    lint: "ktlint,detekt,checkstyle,clj-kondo",
    build: "javac,kotlinc,scalac,scala-cli compile",
  },
  dotnet: {
    test: "dotnet test,dotnet vstest,vstest.console",
    lint: "dotnet format --verify-no-changes",
    build: "dotnet build,dotnet publish,dotnet msbuild,msbuild",
    run: "dotnet run",
  },
  ruby: {
    test: "rspec,rails test,rails test:system,rails test:all,cucumber,minitest,parallel_rspec",
    types: "srb tc,steep check",
    lint: "rubocop,standardrb,brakeman,ruby -c",
  },
  php: {
    test: "phpunit,simple-phpunit,pest,paratest,behat,codecept run,phpspec run,artisan test",
    types: "phpstan,psalm",
    lint: "phpcs,php -l,pint --test,php-cs-fixer --dry-run",
  },
  swift: {
    test: "swift test,xcodebuild test,xcodebuild test-without-building",
    lint: "swiftlint",
    build: "swift build,swiftc,xcodebuild",
    run: "swift run",
  },
  beam: {
    test: "mix test,mix coveralls,rebar3 eunit,rebar3 ct,gleam test",
    types: "mix dialyzer,rebar3 dialyzer,gleam check",
    lint: "mix credo,mix format --check-formatted",
    build: "mix compile,rebar3 compile,gleam build",
    run: "mix run",
  },
  dart: {
    test: "dart test,flutter test",
    types: "dart analyze,flutter analyze",
    build: "dart compile,flutter build",
    run: "dart run",
  },
  native: {
    test: "ctest,cmake --build test,meson test,zig test,zig build test",
    lint: "clang-tidy,cppcheck",
    build: "cmake --build,meson compile,gcc,g++,cc,c++,clang,clang++,cl,gfortran,nvcc,zig build",
    run: "zig run",
  },
  r: { test: "r CMD check", lint: "air format --check", build: "r CMD build" },
  haskell: { test: "cabal test,stack test", lint: "hlint", build: "cabal build,stack build,ghc" },
  shell: {
    test: "bats,shellspec,invoke-pester",
    lint: "shellcheck,invoke-scriptanalyzer,bash -n,sh -n,zsh -n",
  },
  other: {
    test: "prove,busted,forge test,dune test,dune runtest,crystal spec,nimble test,terraform test,tofu test,dbt test,sui move test,anchor test,fpm test,pio test,maestro test",
    lint: "luacheck,perl -c,terraform validate,tofu validate,tflint,actionlint,hadolint,yamllint,ansible-lint,helm lint,sqlfluff lint,buf lint,nginx -t",
    build:
      "forge build,dune build,lake build,anchor build,crystal build,nimble build,pio run,jekyll build,mkdocs build,sphinx-build",
  },
  /** These serve every language. */
  "": {
    test: "bazel test,bazel coverage,bazelisk test,buck2 test,pants test,nix flake check",
    lint: "pre-commit run,prek run,prek -a,prek --all-files,lefthook run,hk check,trunk check,goreleaser check",
    build:
      "bazel build,bazelisk build,buck2 build,docker build,docker buildx build,docker-compose build,docker compose build,podman build,nix build",
    run: "bazel run",
  },
};

export interface Runner {
  readonly ecosystem: string | undefined;
  readonly kind: CheckKind;
  /** The subcommand and flags that must be there. */
  readonly words: readonly string[];
}

/** The rows for one program. Searching the text spares every ordinary command the cost of building an index. */
export function runnersNamed(program: string): Runner[] {
  const runners: Runner[] = [];
  for (const [ecosystem, kinds] of Object.entries(RUNNERS)) {
    for (const [kind, entries] of Object.entries(kinds)) {
      if (!entries.includes(program)) continue;
      for (const [name, ...words] of entries.split(",").map((entry) => entry.split(" "))) {
        if (name === program) runners.push({ ecosystem: ecosystem || undefined, kind: kind as CheckKind, words });
      }
    }
  }
  return runners;
}

export function runnerNames(): string[] {
  const rows = Object.values(RUNNERS).flatMap((kinds) => Object.values(kinds).flatMap((entries) => entries.split(",")));
  return rows.map((row) => row.split(" ")[0] ?? "");
}
