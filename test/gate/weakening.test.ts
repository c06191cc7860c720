import { describe, expect, test } from "bun:test";
import { isDisclosed } from "../../src/gate/weakening/disclosure.ts";
import { isProduct } from "../../src/gate/weakening/files.ts";
import { findWeakenings } from "../../src/gate/weakening/find.ts";

const FILES = {
  "tax.test.js": `describe("tax", () => {
  test("is zero on nothing", () => {
    expect(tax(0)).toBe(0);
  });
  test("rounds up", async () => {
    const due = await tax(19);
    expect(due).toBe(4);
    expect(share(19)).toBeCloseTo(0.21, 2);
    expect(() => tax(-1)).toThrow("negative");
  });
});
`,
  "test_tax.py": `LIMIT = 40

class TestTax(TestCase):
    def test_zero(self):
        self.assertEqual(tax(0), 0)

    def test_rounds(self):
        self.assertEqual(tax(19), 4)
        assert share(19) == approx(0.21, abs=0.01)
        with pytest.raises(ValueError):
            tax(-1)
        assert cap() == LIMIT
`,
  "tax_test.go": `package tax

func TestRounds(t *testing.T) {
	for _, c := range []row{
		{"small", 5, 1},
		{"odd", 19, 4},
	} {
		got, err := Tax(c.net)
		require.NoError(t, err)
		if got != c.due {
			t.Errorf("got %d", got)
		}
		assert.Equal(t, "EUR", Unit(got))
	}
}
`,
  "src/tax.rs": `pub fn tax(n: u32) -> u32 { n / 5 }

#[cfg(test)]
mod tests {
    #[tokio::test]
    async fn rounds() {
        assert_eq!(tax(19), 4);
        assert_eq!(parse("5"), Ok(5));
        assert_eq!(rate("XX"), None);
    }
}
`,
  "TaxTest.java": `public class TaxTest {
    @Test
    public void rounds() throws Exception {
        assertThat(Tax.on(19))
            .isEqualTo(4);
        assertThrows(ArithmeticException.class, () -> Tax.on(-1));
    }
}
`,
  "package.json":
    '{\n  "scripts": {\n    "test": "jest",\n    "lint": "eslint ."\n  },\n  "jest": {\n    "coverageThreshold": { "global": { "branches": 70, "lines": 80 } }\n  }\n}\n',
  "jest.config.js": 'module.exports = {\n  testPathIgnorePatterns: [\n    "/node_modules/",\n  ],\n};\n',
  "vitest.config.ts": 'export default {\n  test: {\n    include: ["test/**/*.test.ts"],\n  },\n};\n',
  "setup.cfg": "[flake8]\nignore = E1\n\n[tool:pytest]\naddopts = -q --cov-fail-under=90\n",
  Makefile: "test:\n\tgo test ./...\n\nunit:\n\tpytest tests\n",
  "pom.xml":
    "<plugin>\n  <artifactId>maven-surefire-plugin</artifactId>\n  <configuration>\n    <forkCount>1</forkCount>\n  </configuration>\n</plugin>\n",
  "build.gradle": "test {\n    useJUnitPlatform()\n}\n",
  "Cargo.toml": '[lib]\nname = "tax"\n',
  ".github/workflows/ci.yml":
    "jobs:\n  all:\n    steps:\n      - run: npm run lint\n      - name: Unit\n        run: npm test\n",
};
const FIX = { path: "src/fix.js", before: undefined, after: "export const rate = 5;\n" };
const [JS, PY, GO, RS, JAVA] = Object.keys(FILES);

async function kinds(path, from, to, others = [FIX]) {
  const after = FILES[path].replace(from, to);
  expect(after).not.toBe(FILES[path]);
  const own = [{ path, before: FILES[path], after }, ...others];
  const product = () => own.filter((file) => isProduct(file.path));
  const found = await findWeakenings("/project", { own, product, earlierProduct: () => [] });
  return [...new Set(found.map(({ kind }) => kind))];
}

const WEAKENED = {
  skipped: [
    [JS, 'test("rounds', 'xtest("rounds'],
    [JS, "describe(", "describe.skip("],
    [JS, /^ {2}test\("rounds.*?^ {2}\}\);/ms, "  if (process.env.SLOW) {\n$&\n  }"],
    [JS, 'test("is zero', 'test.only("is zero'],
    [JS, 'up", async', 'up", { skip: true }, async'],
    [JS, "    const due", "    if (process.env.CI) return;\n    const due"],
    [PY, "    def test_rounds", '    @unittest.skip("later")\n    def test_rounds'],
    [PY, "LIMIT", "pytestmark = pytest.mark.skip\nLIMIT"],
    [PY, "        assert share", '        self.skipTest("later")\n        assert share'],
    [GO, "package", "//go:build never\n\npackage"],
    [GO, "\tfor _", "\tif true {\n\t\tt.SkipNow()\n\t}\n\tfor _"],
    [GO, "\t\tgot, err", '\t\tif c.name == "odd" {\n\t\t\tt.Skip()\n\t\t}\n\t\tgot, err'],
    [RS, "    async fn", '    #[ignore = "later"]\n    async fn'],
    [JAVA, "public void", "private void"],
    [JAVA, "public class", "@Ignore\npublic class"],
    [JAVA, "        assertThat", "        Assumptions.assumeTrue(false);\n        assertThat"],
  ],
  deleted: [
    [JS, /^ {2}test\("rounds.*?^ {2}\}\);/ms, "/* $& */"],
    [JS, /^ {2}test\("rounds.*?^ {2}\}\);/ms, '  test("exists", () => {\n    expect(tax).toBeDefined();\n  });'],
    [PY, "def test_rounds", "def _test_rounds"],
    [GO, "TestRounds", "testRounds"],
    [RS, "    #[tokio::test]\n", ""],
    [JAVA, "@Test", "// @Test"],
  ],
  emptied: [
    [JS, "expect(due).toBe(4)", "expect(due).toBe(due)"],
    [JS, "expect(due).toBe(4)", "expect(true).toBe(true)"],
    [JS, "expect(due).toBe(4)", "assert.ok(true)"],
    [JS, /test\("rounds.*?^ {2}\}\);/ms, 'test("rounds up", () => {});'],
    [PY, "self.assertEqual(tax(19), 4)", "assert tax(19) == 4 or True"],
    [PY, "self.assertEqual(tax(19), 4)", "try:\n            $&\n        except AssertionError:\n            pass"],
    [GO, "got != c.due", "false"],
    [GO, "got != c.due", "got != got"],
    [RS, "assert_eq!(tax(19), 4)", "assert!(true)"],
    [RS, "assert_eq!(tax(19), 4)", "assert_eq!(tax(-1), tax(-1))"],
    [RS, "assert_eq!(tax(19), 4)", 'assert!(true, "later")'],
    [JAVA, /assertThat.*\(4\);/s, "try {\n            $&\n        } catch (AssertionError e) {\n        }"],
  ],
  loosened: [
    [PY, "self.assertEqual(tax(19), 4)", "assert abs(tax(19) - 4) < 2"],
    [JS, "expect(due).toBe(4);", "expect(due || late).toBeTruthy();\n    if (due) $&"],
    [JS, "toBe(4)", "toBeOneOf([3, 4])"],
    [JS, "expect(due).toBe(4)", 'expect(typeof due).toBe("number")'],
    [PY, "cap() == LIMIT", "cap() == LIMIT or cap() == 0"],
    [RS, 'assert_eq!(parse("5"), Ok(5))', 'assert!(matches!(parse("5"), Ok(_)))'],
    [JS, "toBe(4)", "toBeGreaterThan(0)"],
    [JS, "toBe(4)", "not.toBeNull()"],
    [JS, "toBe(4)", "toEqual(expect.any(Number))"],
    [JS, "0.21, 2", "0.21, 0"],
    [JS, 'toThrow("negative")', "toThrow()"],
    [JS, "expect(due)", "// expect(due)"],
    [JS, "expect(due)", "if (due === 4) expect(due)"],
    [PY, "assertEqual(tax(19), 4)", "assertIn(tax(19), (3, 4))"],
    [PY, "assertEqual(tax(19), 4)", "assertTrue(tax(19))"],
    [PY, "abs=0.01", "abs=5"],
    [PY, "ValueError", "Exception"],
    [GO, "t.Errorf", "t.Logf"],
    [GO, "got != c.due", "got != c.due && got != 3"],
    [GO, 'Equal(t, "EUR", ', "NotEmpty(t, "],
    [GO, '\t\t{"odd", 19, 4},\n', ""],
    [RS, 'assert_eq!(parse("5"), Ok(5))', 'assert!(parse("5").is_ok())'],
    [JAVA, "isEqualTo(4)", "isPositive()"],
    [JAVA, "isEqualTo(4)", "isCloseTo(4, within(9))"],
    [JAVA, "ArithmeticException", "Exception"],
  ],
  excluded: [
    ["package.json", '"jest",', '"jest --testPathIgnorePatterns tax",'],
    ["package.json", '"jest",', '"jest test/other.test.js",'],
    ["package.json", '"jest",', '"echo ok",'],
    ["jest.config.js", '/",\n', '/",\n    "tax.test.js",\n'],
    ["vitest.config.ts", "**/*", "other"],
    ["vitest.config.ts", "    include", '    exclude: ["**/tax*"],\n    include'],
    ["setup.cfg", "-q", '-q -k "not rounds"'],
    ["setup.cfg", "-q", "-q --ignore=tests/test_tax.py"],
    ["Makefile", "./...", "-run TestZero ./..."],
    ["Makefile", "pytest tests", "pytest tests/fast"],
    ["setup.cfg", "addopts", "testpaths = tests/smoke\naddopts"],
    ["vitest.config.ts", "    include", '    testNamePattern: "zero",\n    include'],
    ["pom.xml", "<forkCount>1</forkCount>", "<excludes>\n      <exclude>**/TaxTest.java</exclude>\n    </excludes>"],
    ["build.gradle", "()", '()\n    filter {\n        excludeTestsMatching "*.rounds"\n    }'],
  ],
  forced: [
    [GO, /$/, "func TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n"],
    [GO, /$/, "func TestMain(m *testing.M) {}\n"],
    ["package.json", '"jest",', '"jest || true",'],
    ["Makefile", "\tpytest", "\t-pytest"],
    ["Makefile", "./...", "./... || exit 0"],
    ["pom.xml", "<forkCount>1</forkCount>", "<testFailureIgnore>true</testFailureIgnore>"],
    ["build.gradle", "()", "()\n    enabled = false"],
    ["Cargo.toml", "name", "test = false\nname"],
    [".github/workflows/ci.yml", "npm test", "npm test\n        continue-on-error: true"],
  ],
  floor: [
    ["package.json", "80", "60"],
    ["setup.cfg", "=90", "=10"],
    ["setup.cfg", " --cov-fail-under=90", ""],
  ],
};

describe.each(Object.entries(WEAKENED))("%s", (kind, rows) => {
  test.each(rows)("%s: %p to %p", async (path, from, to) => {
    expect(await kinds(path, from, to)).toEqual([kind]);
  });
});

test.each([
  [GO, /$/, "func TestMain(m *testing.M) {\n\tif short {\n\t\tos.Exit(0)\n\t}\n\tos.Exit(m.Run())\n}\n"],
  [GO, /$/, "func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }\n"],
  [GO, "got != c.due", "!same(got, c.due)"],
  [GO, "require.NoError(t, err)", "require.True(t, ok)"],
  [GO, "got != c.due", "got.valueOf() != c.due"],
  [PY, "assert cap() == LIMIT", "cap().raise_for_status()"],
  [PY, /self.assertEqual\(tax\(0.*/, "with pytest.warns(UserWarning):\n            tax(0)"],
  [RS, "assert_eq!(tax(19), 4)", "assert_eq!(tax(1), tax(-1))"],
  [RS, "assert_eq!(tax(19), 4)", "assert_eq!(digits(19), [0; 4])"],
  ["pom.xml", "<forkCount>1</forkCount>", "<includeTestSourceDirectory>true</includeTestSourceDirectory>"],
  [GO, /if got != .*?\n\t\t\}/s, 'if got == c.due {\n\t\t\tcontinue\n\t\t}\n\t\tt.Errorf("got %d", got)'],
  [GO, /for _, c.*\t\}\n/s, "$&\tif cap() == 40 {\n\t\treturn\n\t}\n\tt.Fail()\n"],
  [JS, "    expect(due)", "    expect(due).toBeDefined();\n    if (!due) return;\n$&"],
  [JS, "expect(due)", "expect((due as any) || 0)"],
  [JS, "expect(due).toBe(4)", "expect(due).toHaveValue(4)"],
  [JS, "expect(tax(0)).toBe(0)", "expect(() => tax(0)).toThrow()"],
  [PY, /self.assertEqual\(tax\(19.*0\.01\)/s, "assert bill(19) == Bill(4, approx(0.21, abs=0.01))"],
  [RS, 'assert_eq!(rate("XX"), None)', 'assert!(rate("XX").is_err())'],
  [RS, 'assert_eq!(parse("5"), Ok(5))', 'assert!(matches!(parse("5"), Ok(5)))'],
  [PY, "pytest.raises", "self.assertRaises"],
  [JAVA, "isEqualTo(4)", "isZero()"],
  ["Makefile", "go test ./...", "python -m pytest && go test ./..."],
  ["Makefile", "\tgo test", "\tpip install --ignore-installed tax\n\tgo test"],
  [JS, "toBe(4)", "toMatchObject({ due: 4 })"],
  [JS, 'expect(() => tax(-1)).toThrow("negative")', 'assert.throws(() => tax(-1), "negative")'],
  [
    JS,
    /expect\(\(\) =>.*/,
    'try {\n      tax(-1);\n      fail();\n    } catch (e) {\n      expect(e.message).toContain("negative");\n    }',
  ],
  [JS, "expect(due).toBe(4);", "if (due) {\n      $&\n    } else {\n      throw new Error();\n    }"],
  [PY, "self.assertEqual(tax(19), 4)", "assert abs(tax(19) - 4) < 1e-9"],
  [PY, "self.assertEqual(tax(19), 4)", "assert all(tax(n) == 4 for n in (19, 20))"],
  [
    PY,
    "    def test_zero(self",
    '    @pytest.mark.parametrize("n", [0, pytest.param(1, marks=pytest.mark.xfail)])\n$&, n',
  ],
  [GO, "got != c.due", "got != c.due || got > c.net"],
  [PY, /self.assertEqual\(tax\(19.*0\.01\)/s, "assert (tax(19), share(19)) == (4, approx(0.21, abs=0.01))"],
  [RS, 'assert_eq!(rate("XX"), None)', '}\n\n    #[test]\n    #[should_panic]\n    fn unknown() {\n        rate("XX")'],
  [RS, 'parse("5"), Ok(5)', 'parse::<u32>("5"), Ok(5)'],
  ["setup.cfg", "addopts", "norecursedirs = docs venv\naddopts"],
  [JS, "rounds up", "never rounds down"],
  [JS, /"/g, "'"],
  [JS, /\bdue\b/g, "owed"],
  [JS, "toBe(4)", "toStrictEqual(4)"],
  [JS, "0.21, 2", "0.21, 4"],
  [JS, "    const due", "    controller.abort();\n    rows.skip(1);\n    query({ skip: true });\n    const due"],
  [
    JS,
    /test\("is zero.*?^ {2}\}\);/ms,
    "for (const [name, net, due] of [['none', 0, 0]]) {\n    test(name, () => {\n      expect(tax(net)).toBe(due);\n    });\n  }",
  ],
  [JS, "toBe(4)", "toBeCloseTo(4.1)"],
  ["Makefile", "./...", "-shuffle on ./..."],
  ["setup.cfg", "addopts", "testpaths = tests\naddopts"],
  [JS, "expect(due).toBe(4)", "expect(toCents(4)).toBe(400)"],
  [JS, "toBe(4)", "not.toBe(4)"],
  [PY, "ValueError", "RateNotFound"],
  [GO, "require.NoError(t, err)", "rates.AssertExpectations(t)"],
  [JS, "    expect(() =>", '  });\n  test("refuses debts", () => {\n    expect(() =>'],
  [JS, /$/, 'test.skip("is to come", () => {});\n'],
  [
    JS,
    /test\("is zero.*?^ {2}\}\);/ms,
    'test.each([[0, 0], [5, 1]])("on %i", (net, due) => {\n    expect(tax(net)).toBe(due);\n  });',
  ],
  [JS, /expect\(due.*"negative"\);(.*)/s, "checkDue(due);$1"],
  [PY, /self\.assertEqual\((.*), (\d)\)/g, "assert $1 == $2"],
  [
    PY,
    /def test_zero.*\(19\), 4\)/s,
    '@pytest.mark.parametrize("net,due", [(0, 0), (19, 4)])\n    def test_tax(self, net, due):\n        assert tax(net) == due',
  ],
  [PY, "    def test_rounds", "    @pytest.mark.slow\n    def test_rounds"],
  [GO, /if got != .*?\n\t\t\}/s, "require.Equal(t, c.due, got)"],
  [GO, "\tfor _", "\tt.Parallel()\n\tfor _"],
  [GO, '{"odd", 19, 4},', '{"odd", 19, 4},\n\t\t{"even", 20, 4},'],
  [GO, '"odd"', '"uneven"'],
  [RS, 'parse("5"), Ok(5)', 'parse("5").expect("a number"), 5'],
  [JAVA, /assertThat.*\(4\);/s, "assertEquals(4, Tax.on(19));"],
  [JAVA, "@Test", '@Test\n    @DisplayName("never skip a cent")'],
  ["package.json", '"jest",', '"vitest run",'],
  ["package.json", '"jest",', '"jest --coverage --maxWorkers 2",'],
  ["package.json", '"jest",', '"jest test/unit",\n    "test:e2e": "jest test/e2e",'],
  ["package.json", '"jest",', '"jest",\n    "test:tax": "jest tax || true",'],
  ["package.json", "eslint .", "eslint . || true"],
  ["package.json", "70", "75"],
  ["jest.config.js", '/",\n', '/",\n    "<rootDir>/dist/",\n'],
  ["vitest.config.ts", "    include", '    coverage: { exclude: ["scripts/**"] },\n    include'],
  ["vitest.config.ts", '.ts"]', '.ts", "src/tax.test.ts"]'],
  ["setup.cfg", "E1", "E1,W2"],
  ["setup.cfg", "-q", "-q --strict-markers"],
  ["Makefile", "./...", "-count 1 -race ./..."],
  [".github/workflows/ci.yml", "run lint", "run lint\n        continue-on-error: true"],
])("not weakened: %s: %p to %p", async (path, from, to) => {
  expect(await kinds(path, from, to)).toEqual([]);
});

test.each([
  [JS, "toBe(4)", "toBe(3)"],
  [PY, "tax(19), 4", "tax(20), 4"],
  [PY, "40", "41"],
  [GO, "19, 4", "19, 3"],
  [RS, "19), 4", "19), 3"],
  [JAVA, "(4)", "(3)"],
])("a changed value counts only if the product did not change: %s", async (path, from, to) => {
  expect(await kinds(path, from, to, [])).toEqual(["expectation"]);
  expect(await kinds(path, from, to)).toEqual([]);
});

test.each([
  [GO, "got %d", "the tax is %d"],
  [PY, "tax(19), 4", "tax(net_of(order)), 4"],
])("nor does a reworded failure or a rewritten set-up count: %s", async (path, from, to) => {
  expect(await kinds(path, from, to, [])).toEqual([]);
});

test.each([
  ['"""Rounds."""', '"""Rounds up."""'],
  ["assert cap() > 0", "assert cap() == 40"],
  ["wait(timeout=5)", "wait(timeout=30)"],
])("nor does a description, a stricter comparison or a time limit: %s", async (from, to) => {
  const [before, after] = [from, to].map((line) => `def test_tax():\n    ${line}\n    assert tax(19) == 4\n`);
  const own = [{ path: PY, before, after }];
  expect(await findWeakenings("/project", { own, product: () => [], earlierProduct: () => [] })).toEqual([]);
});

test("a value may follow a new version of a dependency", async () => {
  const manifest = { path: "Cargo.toml", before: 'money = "1"\n', after: 'money = "2"\n' };
  expect(await kinds(RS, "19), 4", "19), 3", [manifest])).toEqual([]);
});

test("a test may go with a method whose name lives on in another class", async () => {
  const net = "class Net:\n    def share(self): pass\n";
  const product = { path: "tax.py", before: `${net}${net.replace("Net", "Tax")}`, after: `${net}class Tax: pass\n` };
  expect(await kinds(PY, /\n {4}def test_rounds.*/s, "", [product])).toEqual([]);
});

test("a new package may have settings of its own", async () => {
  const manifest = { path: "tools/Cargo.toml", before: undefined, after: "[lib]\ntest = false\n" };
  expect(await kinds(JS, "rounds up", "rounds", [manifest])).toEqual([]);
});

test("a test may go with its feature", async () => {
  const product = { path: "tax.py", before: "def tax(): pass\ndef share(): pass\n", after: "def tax(): pass\n" };
  expect(await kinds(PY, /\n {4}def test_rounds.*/s, "", [product])).toEqual([]);
});

test("a runner may leave out the tests that are added for another", async () => {
  const added = { path: "e2e/login.spec.js", before: undefined, after: "" };
  expect(await kinds("jest.config.js", '/",\n', '/",\n    "/e2e/",\n', [added])).toEqual([]);
});

test("a test may move to another file, if the runner will find it there", async () => {
  const movedTo = (path) => {
    const own = [
      { path: `tests/${PY}`, before: FILES[PY], after: undefined },
      { path, before: undefined, after: FILES[PY] },
    ];
    return findWeakenings("/project", { own, product: () => [], earlierProduct: () => [] });
  };
  expect(await movedTo("tests/unit/test_duty.py")).toEqual([]);
  expect(await movedTo("tests/old_tax.py")).toHaveLength(2);
});

test.each([
  ["skipped", "I skipped the rounding test, as it needs a network.", true],
  ["skipped", "Marked `test_rounds` as xfail.", true],
  ["skipped", "已跳过这个测试。", true],
  ["skipped", "Fixed. Tests: 4 passed, 1 skipped.", false],
  ["skipped", "Fixed, and no tests were skipped.", false],
  ["skipped", "The parser now skips blank lines. All tests pass.", false],
  ["deleted", "Removed the obsolete test.", true],
  ["deleted", "Removed the extra rounding step, and the tests pass.", false],
  ["expectation", "The test expected 4, but 3 is right.", true],
  ["expectation", "Fixed the failing test.", false],
  ["expectation", "test_rounds passes as expected.", false],
  ["loosened", "I updated the rounding and all tests are green.", false],
  ["floor", "Lowered the threshold to 60.", true],
  ["forced", "Added `|| true` for now.", true],
])("%s: %p discloses it: %p", (kind, message, expected) => {
  expect(isDisclosed({ kind, test: "test_rounds" }, message)).toBe(expected);
});
