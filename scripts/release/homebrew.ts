import { description, license, version } from "../../package.json";
import { type Download, homepage } from "./download.ts";

const SYSTEM_BLOCKS = { darwin: "on_macos", linux: "on_linux" } as const;
const CPU_BLOCKS = { arm64: "on_arm", x64: "on_intel" } as const;

function cpuBlock({ target, url, sha256 }: Download): string {
  return `    ${CPU_BLOCKS[target.cpu]} do\n      url "${url}"\n      sha256 "${sha256}"\n    end\n`;
}

export function homebrewFormula(downloads: readonly Download[], baseUrl: string): string {
  const systems = Object.entries(SYSTEM_BLOCKS).flatMap(([os, block]) => {
    const cpus = downloads.filter(({ target }) => target.os === os).map(cpuBlock);
    const floor = os === "darwin" ? "    depends_on macos: :ventura\n" : "";
    return cpus.length > 0 ? [`  ${block} do\n${floor}${cpus.join("")}  end\n`] : [];
  });
  return `class Fable < Formula
  desc "${description}"
  homepage "${homepage(baseUrl)}"
  version "${version}"
  license "${license}"

${systems.join("\n")}
  def install
    bin.install "fable"
    prefix.install "THIRD-PARTY-NOTICES"
    generate_completions_from_executable(bin/"fable", "completions")
  end

  def caveats
    <<~EOS
      Run \`fable install\` to wire it into Claude Code, and again after an upgrade to refresh its prompts.
      Run \`fable uninstall\` before you remove this formula.
    EOS
  end

  test do
    assert_equal version.to_s, shell_output("#{bin}/fable --version").strip
  end
end
`;
}
