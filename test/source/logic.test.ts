import { expect, test } from "bun:test";
import { changesLogic } from "../../src/snapshots/logic.ts";
import { Sandbox } from "../support/sandbox.ts";

const notebook = (prose, code, outputs) =>
  JSON.stringify({
    cells: [
      { cell_type: "markdown", source: prose },
      { cell_type: "code", source: [code], outputs },
    ],
  });

const NOT_LOGIC = {
  "a workflow": [".github/workflows/ci.yml", "on: push\n", "on: pull_request\n"],
  "a manifest": ["Cargo.toml", 'version = "1.0.0"\n', 'version = "1.1.0"\n'],
  "a tool's settings in source": ["vite.config.ts", "export default { port: 1 }", "export default { port: 2 }"],
  "a Makefile": ["Makefile", "a:\n\tb\n", "a:\n\tc\n"],
  "a style sheet": ["app.scss", "a { color: red }", "a { color: blue }"],
  "a translation in source": ["src/i18n/de.ts", 'export default { a: "b" }', 'export default { a: "b", c: "d" }'],
  "a binary file": ["logo.xyz", "\0a", "\0b"],
  "an empty new file": ["pkg/__init__.py", undefined, '"""The package."""\n'],
  "a version": ["pkg/about.py", '__version__ = "1.2.3"\n', '__version__ = "1.3.0rc1"\n'],
  "a version as a tuple": ["a.py", "VERSION = (1, 2, 3)\nf()\n", 'VERSION = (1, 3, 0, "rc", 1)\nf()\n'],
  "a version in parts": ["a.rb", "module A\n  MINOR = 4\n  TINY = 2\nend", "module A\n  MINOR = 5\n  TINY = 0\nend"],
  "a version in a macro": ["a.h", "#define X_VERSION 3\nint a;", "#define X_VERSION 4\nint a;"],
  "a version with a type": ["a.rs", "pub const VERSION_MINOR: u32 = 3;", "pub const VERSION_MINOR: u32 = 4;"],
  "a version in Java": ["A.java", "public static final int MAJOR = 1;", "public static final int MAJOR = 2;"],
  "a constant of a version file": ["lib/a/version.rb", "NUMBERS = [1, 4, 5].freeze", "NUMBERS = [1, 4, 6].freeze"],
  "a message in a Rust attribute": ["a.rs", '#[error("no such user")]\nA,', '#[error("the user is unknown")]\nA,'],
  "a wrapped Rust attribute": ["a.rs", '#[a(b = "c.d")]\nfn f() {}', '#[a(\n    b = "c.d"\n)]\nfn f() {}'],
  "a note to Clippy": ["a.rs", "fn f() {}", "#![allow(unused)]\n#[allow(dead_code)]\nfn f() {}"],
  "a note to javac": ["A.java", "class A {}", '@SuppressWarnings("unchecked")\nclass A {}'],
  "notes in C#": ["A.cs", "class A {}", "#region Its types\n#pragma warning disable CS1\nclass A {}\n#endregion\n"],
  "an unused import in PHP": ["a.php", "<?php\nuse A\\B;\nuse A\\C;\nnew C;", "<?php\nuse A\\C;\nnew C;"],
  "a brace that moves up in R": ["a.R", "f <- function(x)\n{\n  x\n}\n", "f <- function(x) {\n  x\n}\n"],
  "an f-string with nothing in it": ["a.py", 'g(f"a_b")\n', 'g("a_b")\n'],
  "spaces at a line's end in a string": ["a.rb", "A = %w(\n  a \n  b\n)\n", "A = %w(\n  a\n  b\n)\n"],
  "line ends": ["a.py", 'if a:\n    b("""x\ny""")\n', 'if a:\r\n    b("""x\r\ny""")\r\n'],
  "comments in JavaScript": ["a.js", "f(/['\"]/, 1)", "/** It's new. */\nf(/['\"]/, /* one */ 1) // 'tis"],
  "comments in Go": ["a.go", 'u := "http://a" // old\n', '// Why.\nu := "http://a"\n'],
  "comments in Rust": ["a.rs", "fn f<'a>(x: &'a str) {}", "/// Doc.\nfn f<'a>(x: &'a str) {} // it's"],
  "comments in Java": ["A.java", "class A { char q = '\"'; }", "/** Doc. */\nclass A {\n  char q = '\"'; // quote\n}"],
  "comments in Kotlin": ["A.kt", "val a = 1", "/** Doc. */\nval a = 1 // one"],
  "comments in Swift": ["A.swift", 'let a = "\\(b) c"', '/// Doc.\nlet a = "\\(b) c" // d'],
  "comments in R": ["R/a.R", "f <- function(x) x + 1\n", "#' Title\n#' @export\nf <- function(x) x +\n  1\n"],
  "comments in C": ["a.c", "#define A 1\nint a;", "#define A 1 /* one */\n// b\nint a;"],
  "comments in PHP": ["a.php", "<?php\n$a = 'b';", '<?php\n// Why.\n$a = "b";'],
  "comments in SQL": ["a.sql", "select 1;", "-- One.\nselect\n  1;"],
  "comments in a script without an extension": ["bin/go", "#!/bin/sh\nls $#\n", "#!/bin/sh\n# List.\nls $# # all\n"],
  "comments in another language": ["a.clj", "(f 1)\n", ";; One.\n(f 1)\n"],
  docstrings: [
    "a.py",
    "def f():\n    return 1\n",
    '"""Top."""\ndef f():\n    """One.\n\n    More.\n    """\n    return 1\n',
  ],
  "Prettier's work": [
    "a.ts",
    "import {b,a} from './x'\nimport c from 'c'\nconst f = x => a(x, {'k': 'it\\'s'}) && b || c\ntype T = 'a' | 'b'",
    'import c from "c";\nimport { a, b } from "./x";\nconst f = (x) =>\n  (a(x, {\n    k: "it\'s",\n  }) &&\n    b) ||\n  c;\ntype T =\n  | "a"\n  | "b";\n',
  ],
  "Black's work": [
    "a.py",
    "import sys, os\nfrom a import c, b\nif sys.x and \\\n  os.y:\n  v = b('k', c)+1\n",
    'import os\nimport sys\n\nfrom a import (\n    b,\n    c,\n)\n\nif (\n    sys.x\n    and os.y\n):\n    v = (\n        b(\n            "k",\n            c,\n        )\n        + 1\n    )\n',
  ],
  "a wrapped condition": ["a.js", "if (a) b()", "if (a)\n  b()"],
  "a wrapped tuple": [
    "a.py",
    "for a, b in c:\n  return a, b\n",
    "for (\n  a,\n  b,\n) in c:\n  return (\n    a,\n    b,\n  )\n",
  ],
  "quotes inside an f-string": ["a.py", "a = f\"{b['c']}\"\n", "a = f'{b[\"c\"]}'\n"],
  "gofmt's work": [
    "a.go",
    'import "os"\nimport "fmt"\nvar a=T{1,2};',
    'import (\n\t"fmt"\n\t"os"\n)\n\nvar a = T{\n\t1,\n\t2,\n}\n',
  ],
  "rustfmt's work": [
    "a.rs",
    "use b::{d,c};\nuse a::e;\nfn f(a:u8){g(a)}",
    "use a::e;\nuse b::{c, d};\nfn f(\n    a: u8,\n) {\n    g(a)\n}",
  ],
  "shfmt's work": ["a.sh", "if a\nthen\nb >c|d\nfi\n", "if a; then\n  b > c |\n    d\nfi\n"],
  "an unused import": ["a.py", "import os\nimport re\nre.x()\n", "import re\nre.x()\n"],
  "a message": ["a.go", 'return fmt.Errorf("bad: %w", err)', 'return fmt.Errorf("cannot open the file: %w", err)'],
  "a message with a value in it": ["a.py", 'm = f"Saved {n} files"\n', 'm = f"Wrote {n} files to disk."\n'],
  "a message in a template string": ["a.ts", "say(`Saved ${n} of them`)", "say(`All ${n} are safe`)"],
  "a message in pieces": ["A.java", 'f("The file is gone");', 'f("The file is " +\n "no longer there");'],
  "a message in a shell": ["a.sh", 'echo "Building..."\n', 'echo "Building the site"\n'],
  "a label": ["A.swift", 'Button("Save") { save() }', 'Button("Keep") { save() }'],
  "a label in Chinese": ["a.js", 'f("保存文件")', 'f("保存全部")'],
  "class names": [
    "a.ts",
    'const b = cva("p-1", { on: { big: "h-9" } })',
    'const b = cva("p-2 flex", { on: { big: "h-10" } })',
  ],
  "a message that is formatted": [
    "a.rs",
    'let a = 1;\nformat!("No such file: {}", b)',
    'let a = 1;\nformat!("Cannot find {}", b)',
  ],
  "style values": [
    "a.ts",
    'const styles = create({ a: { flex: 1, top: "1em" } })',
    'const styles = create({ a: { flex: 2, top: "2em" } })',
  ],
  "a styled component": ["a.ts", "const A = styled.p`top: 0;`", "const A = styled.p`top: 1px;`"],
  "a tool's own script": [".husky/pre-commit", "a\n", "b\n"],
  "a colour": ["a.ts", 'const edge = "#aabbcc"', 'const edge = "#123"'],
  "JSX text, elements and looks": [
    "a.tsx",
    'const A = () => <p className="a">It\'s {n} <B on={f} size="s" /></p>',
    'import { XIcon } from "i";\nconst A = () => (\n  <div style={{ top: 1 }}>\n    {/* Why. */}\n    <XIcon /><b className={c ? "x" : "y"}>We have</b>{" "}\n    {n}\n    <B on={f} size="m" aria-label="B" />\n  </div>\n);',
  ],
  "a component's constant attributes": [
    "a.tsx",
    '<A titleKey="a" on={f} />',
    '<p key="k"><A titleKey="b" gap={2} on={f} /></p>',
  ],
  "the order of components": ["a.tsx", '<p><A to="/a">A</A><B on={f} /></p>', '<p><B on={f} /><A to="/a">A</A></p>'],
  "a description in a schema": ["a.ts", "a = z.string()", 'a = z.string().describe("The name")'],
  "a view's modifiers": ["A.swift", "Text(a).padding(4)", "Text(a)\n  .font(.title)\n  .padding(.top, 8)"],
  "the looks of a Flutter widget": [
    "a.dart",
    "w() => Box(padding: EdgeInsets.all(8), child: Text(a));",
    "w() => Box(padding: EdgeInsets.only(top: 4), color: Colors.red, child: Text(a, style: bold));",
  ],
  "the looks of a Compose view": ["A.kt", "Text(a, color = Color.Red)", "Text(a, fontSize = 14.sp)"],
  "a React Native style sheet": ["a.ts", "s = StyleSheet.create({ a: {} })", "s = StyleSheet.create({ b: { top } })"],
  "documentation in Elixir": ["a.ex", "def a, do: 1\n", '@doc """\nSays "one".\n"""\ndef a, do: 1\n'],
  "a template in Elixir": ["a.ex", '~H"""\n<p class="a">Hi</p>\n"""\n', '~H"""\n<b class="b">Hello</b>\n"""\n'],
  "a hash comment in PHP": ["a.php", "<?php\n$a = 1;", "<?php\n$a = 1; # It's one."],
  "a message in C#": ["A.cs", 'Console.WriteLine("Done");', 'Console.WriteLine("Finished");'],
  "lines of a long text": [
    "a.ts",
    'a = ["Be brief, please.", "Say why it is."]',
    'a = ["Be brief, please.", "", "Say why it is."]',
  ],
  "a notebook's prose and outputs": ["a.ipynb", notebook("Hi", "a = 1", []), notebook("Hello", "a = 1", ["1"])],
  "the prose of R Markdown": ["a.Rmd", "Hi\n```{r}\nf(1)\n```\n", "It's new.\n```{r one}\nf(1)\n```\nBye"],
  "a generator's output": ["a.pb.go", undefined, "// Code generated by protoc. DO NOT EDIT.\npackage a\n"],
  "a kind of file that is not known as source": ["fix.patch", undefined, "+a = 1\n"],
  "data without an extension": ["CNAME", "a.example\n", "b.example\n"],
  "a framework's settings": ["site/settings.py", "DEBUG = True\n", "DEBUG = False\n"],
  "a Vue template and its styles": [
    "A.vue",
    '<script>let a = 1</script><template><p @click="a++">Hi {{a}}</p></template><style>p { top: 0 }</style>',
    '<script>\nlet a = 1; // one\n</script>\n<template><!-- {{ b }} --><h1 :class="{ a }" @click="a++">Hello {{ a }}</h1></template><style>h1 { top: 1px }</style>',
  ],
  "a Svelte template": [
    "A.svelte",
    "{#if a > 1}<p>Hi {a}</p>{/if}",
    '{#if a > 1}\n<b class="x {a}">Hello {a}</b>\n{/if}',
  ],
  "a page": ["index.html", "<p>Hi</p><script>f()</script>", '<a href="/b">Hello</a>\n<script>\n  f();\n</script>'],
  "a template's text": ["a.jinja", "{% if a %}Hi{% endif %}", '{# Why. #}{% if a %}<b class="c">Hello</b>{% endif %}'],
};

const LOGIC = {
  "a widget's handler": ["a.dart", "w() => B(color: red, onTap: a);", "w() => B(color: red, onTap: b);"],
  "an attribute in PHP": ["a.php", "<?php\n#[Get]\nfunction a() {}", "<?php\n#[Post]\nfunction a() {}"],
  "an expression in an Elixir template": ["a.ex", '~H"""\n<%= @a %>\n"""\n', '~H"""\n<%= @b %>\n"""\n'],
  "a new file": ["a.py", undefined, "a = 1\n"],
  "a deleted file": ["a.go", "package a\n", undefined],
  "a number": ["a.c", "int a = 1;", "int a = 2;"],
  "an operator": ["A.kt", "val a = b < c", "val a = b <= c"],
  "code that is commented out": ["a.js", "a();\nb();", "a();\n// b();"],
  "code after what looks like a comment": ["a.js", 'f("//", 1)', 'f("//", 2)'],
  "code after an apostrophe in JSX": ["a.jsx", "<p>It's {a + 1}</p>", "<p>It's {a + 2}</p>"],
  "a build constraint": ["a.go", "//go:build linux\npackage a", "//go:build darwin\npackage a"],
  "indentation in Python": ["a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"],
  "a tuple of one": ["a.py", "a = (b)\n", "a = (b,)\n"],
  "parentheses that change the order": ["a.js", "x = a * b + c", "x = a * (b + c)"],
  "parentheses on the right": ["a.js", "x = a - b - c", "x = a - (b - c)"],
  "parentheses under a negation": ["a.py", "x = not a and b\n", "x = not (a and b)\n"],
  "a call": ["a.js", "x = f", "x = f()"],
  "an await": ["a.js", "x = await a.b", "x = (await a).b"],
  "a semicolon in Rust": ["a.rs", "fn f() -> u8 { g(); }", "fn f() -> u8 { g() }"],
  "quotes in a shell": ["a.sh", "rm '$a'\n", 'rm "$a"\n'],
  "a space in a shell": ["a.sh", "rm -r $a/b\n", "rm -r $a /b\n"],
  "a line end in a shell": ["a.sh", "a\nb\n", "a b\n"],
  "quotes in Ruby": ["a.rb", "a = '#{b}'\n", 'a = "#{b}"\n'],
  "where an import comes from": ["a.ts", 'import { a } from "./x";\na();', 'import { a } from "./y";\na();'],
  "an import that was missing": ["a.py", "os.x()\n", "import os\nos.x()\n"],
  "an import for its effect": ["a.ts", "a();", 'import "./setup";\na();'],
  SQL: ["a.py", 'q = "SELECT name FROM users"\n', 'q = "SELECT name FROM admins"\n'],
  "SQL in lower case": ["a.go", 'q := "select name from users"', 'q := "select name from admins"'],
  "a regex": ["a.js", "x = /a b c/", "x = /a b d/"],
  "a regex in a string": ["a.py", 're.compile("No such file")\n', 're.compile("No such folder")\n'],
  "a key": ["a.py", 'a["First name"]\n', 'a["Last name"]\n'],
  "a key in a table": ["a.js", 'x = { "First name": 1 }', 'x = { "Last name": 1 }'],
  "a comparison": ["a.ts", 'if (a === "Not found") b()', 'if (a === "Not there") b()'],
  "a search": ["A.java", 'a.contains("Not found");', 'a.contains("Not there");'],
  "what a test expects": ["a.test.js", 'expect(a).toBe("Hello there")', 'expect(a).toBe("Hello you")'],
  "a route": ["a.js", 'app.get("/a", f)', 'app.get("/b", f)'],
  "a link": ["a.tsx", '<a href="/a">A</a>', '<a href="/b">A</a>'],
  "a command line": ["a.py", 'c = "git push origin main"\n', 'c = "git push origin next"\n'],
  "a date's format": ["a.js", 'f(d, "MMM d, yyyy")', 'f(d, "MMMM d, yyyy")'],
  "a value after a message": ["A.java", 'title = a; mode = "fast";', 'title = a; mode = "slow";'],
  "the classes of a model": ["a.py", "f(num_classes=2)\n", "f(num_classes=3)\n"],
  "a plain value": ["a.go", 'mode := "fast"', 'mode := "slow"'],
  "an error's code": ["a.js", 'f({ error: "bad_token" })', 'f({ error: "no_token" })'],
  "a message's placeholders": ["a.go", 'fmt.Errorf("bad: %v", err)', 'fmt.Errorf("bad: %w", err)'],
  "code in a message": ["a.py", 'print(f"We have {a + 1} left")\n', 'print(f"We have {a + 2} left")\n'],
  "a handler in JSX": ["a.tsx", "<b onClick={f} />", "<b onClick={g} />"],
  "components that swap branches": ["a.tsx", "a ? <A /> : <B />", "a ? <B /> : <A />"],
  "a handler that moves to a neighbour": ["a.tsx", "<p><A on={f} /><B /></p>", "<p><A /><B on={f} /></p>"],
  "a notebook's code": ["a.ipynb", notebook("Hi", "a = 1", []), notebook("Hi", "a = 2", [])],
  "a chunk of R Markdown": ["a.Rmd", "```{r}\nf(1)\n```\n", "```{r}\nf(2)\n```\n"],
  "a script without an extension": ["bin/go", "#!/bin/sh\nls\n", "#!/bin/sh\npwd\n"],
  "a schema's version": ["a.kt", "const val DATABASE_VERSION = 3", "const val DATABASE_VERSION = 4"],
  "a version that is computed": ["a.py", "MINOR = 4 + a\n", "MINOR = 5 + a\n"],
  "a variable for a version's part": ["a.py", "minor = 0\n", "minor = 1\n"],
  "a version as an argument": ["a.py", "f(\n  VERSION=1,\n)\n", "f(\n  VERSION=2,\n)\n"],
  "a Rust feature": ["a.rs", '#[cfg(feature = "a")]\nfn f() {}', '#[cfg(feature = "b")]\nfn f() {}'],
  "a PHP trait": ["a.php", "<?php\nclass A {\n}", "<?php\nclass A {\n  use B;\n}"],
  "a sentence that PHP looks for": [
    "a.php",
    '<?php strpos($a, "could not connect");',
    '<?php strpos($a, "no such host");',
  ],
  "what a Python package exports": ["a/__init__.py", "from .b import c\n", "from .b import c, d\n"],
  "an import from the future": ["a.py", "f()\n", "from __future__ import annotations\nf()\n"],
  "a string that becomes an f-string": ["a.py", 'g("a_{b}")\n', 'g(f"a_{b}")\n'],
  "another component": ["a.tsx", "<div><A /></div>", "<div><B /></div>"],
  "a Vue directive": ["A.vue", '<template><p v-if="a > 1" /></template>', '<template><p v-if="a > 2" /></template>'],
  "a Svelte handler": ["A.svelte", "<b on:click={() => a++} />", "<b on:click={() => a--} />"],
  "Astro's front matter": ["a.astro", "---\nconst a = 1\n---\n<p />", "---\nconst a = 2\n---\n<p />"],
  "a page's script": ["index.html", "<script>f(1)</script>", "<script>f(2)</script>"],
  "a template's condition": ["a.erb", "<% if a %>Hi<% end %>", "<% if b %>Hi<% end %>"],
  "the code that picks a translation": ["src/i18n/index.ts", "f(1)", "f(2)"],
  "another language": ["a.clj", "(f 1)\n", "(f 2)\n"],
};

test.each(Object.entries(NOT_LOGIC))("not logic: %s", (_, [path, before, after]) => {
  expect(changesLogic({ path, before, after })).toBe(false);
});

test.each(Object.entries(LOGIC))("logic: %s", (_, [path, before, after]) => {
  expect(changesLogic({ path, before, after })).toBe(true);
});

test("between two snapshots, it names the files whose logic differs", () => {
  const files = {
    "a.py": "a = 1\n",
    "b.py": "b = 1\n",
    "c.py": "c = 'é'\n",
    "gone.go": "package a\n",
    "d.yml": "a: 1\n",
  };
  const sandbox = new Sandbox({ files });
  sandbox.write("a.py", "a = 2\n");
  sandbox.write("b.py", "\uFEFF# Why.\r\nb = 1\r\n");
  sandbox.write("c.py", Buffer.from("\uFEFFc = 'é'\n", "utf16le"));
  sandbox.write("d.yml", "a: 2\n");
  sandbox.git("rm", "gone.go");
  sandbox.commit("Change");
  const [from, to] = ["HEAD~", "HEAD"].map((commit) =>
    sandbox.run(["git", "rev-parse", `${commit}^{tree}`]).stdout.trim(),
  );
  // In a process of its own, so that the snapshot store is under the sandbox's home.
  const module = JSON.stringify(require.resolve("../../src/snapshots/logic.ts"));
  const script = `console.log(require(${module}).logicChangedBetween(process.cwd(), "${from}", "${to}").join())`;
  expect(sandbox.run([process.execPath, "-e", script])).toMatchObject({ stderr: "", stdout: "a.py,gone.go\n" });
});
