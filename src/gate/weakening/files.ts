import { isCode, isTestFile } from "../../snapshots/code.ts";

const RUNNERS_OWN =
  /(?:^|\/)(?:(?:jest|vitest|playwright|karma|ava)\.(?:\w+\.)?conf\w*\.\w+|\.(?:mocharc|nycrc|c8rc)[.\w]*|\.coveragerc|\.?codecov\.ya?ml|pytest\.ini|conftest\.py|\.?(?:nextest|tarpaulin)\.toml|phpunit\.xml[.\w]*|\.rspec)$/;
const SHARED =
  /(?:^|\/)(?:package\.json|deno\.jsonc?|vite\.config\.\w+|(?:bunfig|pyproject|Cargo|\.?mise)\.toml|setup\.cfg|tox\.ini|pom\.xml|build\.gradle(?:\.kts)?|(?:gradle|junit-platform)\.properties|maven\.config|(?:GNUm|M|m)akefile|\.?[Jj]ustfile|Taskfile\.ya?ml|[\w.-]*(?:test|check|cover|ci|verify)[\w.-]*\.sh)$/;
const CI = /^(?:\.github\/workflows\/|\.circleci\/|\.gitlab-ci|azure-pipelines).*\.ya?ml$/;
const TEST_DATA = /(?:^|\/)(?:testdata|__snapshots__)\/|\.(?:snap|golden)$/;

/** A file that holds nothing but the settings of a test runner. */
export function isRunnersOwn(path: string): boolean {
  return RUNNERS_OWN.test(path);
}

export function isCiFile(path: string): boolean {
  return CI.test(path);
}

/** A file that may say which tests run, and what counts as a pass. */
export function isRunnerFile(path: string): boolean {
  return isRunnersOwn(path) || SHARED.test(path) || isCiFile(path);
}

/** It names the dependencies, whose behaviour tests may follow as they do the product's. */
export function isManifest(path: string): boolean {
  return /(?:^|\/)(?:package\.json|(?:pyproject|Cargo)\.toml|pom\.xml|build\.gradle(?:\.kts)?)$/.test(path);
}

export function isTestData(path: string): boolean {
  return TEST_DATA.test(path);
}

/** The code under test. */
export function isProduct(path: string): boolean {
  return isCode(path) && !isTestFile(path) && !isRunnerFile(path) && !isTestData(path);
}
