import { DEFAULT_CLIENT } from "../../clients/index.ts";
import { type Diagnosis, diagnose } from "../../install/doctor/diagnose.ts";
import { VERSION } from "../../system/self.ts";
import { counted, printable } from "../../system/wording.ts";
import { defineCommand, JSON_FLAG } from "../kit/command.ts";
import { TARGET_FLAG, targetFolder } from "../kit/installation.ts";
import { columns, paint, print, printJson } from "../kit/output.ts";

const COLOURS = { ok: paint.good, warning: paint.warn, broken: paint.bad };

function renderReport({ findings }: Diagnosis): string {
  const namesClients = findings.some(({ client }) => client && client !== DEFAULT_CLIENT.id);
  const rows = findings.flatMap((finding) => {
    const lines = printable("fix" in finding ? `${finding.message}\nFix: ${finding.fix}` : finding.message).split("\n");
    const labels = [
      COLOURS[finding.status](finding.status),
      [namesClients && finding.client, finding.check].filter(Boolean).join(" "),
    ];
    return lines.map((line, index) => [...(index === 0 ? labels : ["", ""]), line]);
  });
  const count = (wanted: string): number => findings.filter(({ status }) => status === wanted).length;
  const verdict = count("broken") > 0 ? `has ${counted(count("broken"), "fault")}` : "is healthy";
  const warnings = count("warning") > 0 ? `, with ${counted(count("warning"), "warning")}` : "";
  return `${columns(rows)}\n\nfable ${VERSION} ${verdict}${warnings}.`;
}

export default defineCommand({
  meta: {
    description: "Check that fable is wired in and alive",
    details:
      "Reads the settings of each client that fable is installed in as that client would, probes fable's own hook program and no other, and gives a fix with each finding. Exits 1 only if something is broken.",
    examples: ["fable doctor", "fable doctor --json"],
  },
  args: { target: TARGET_FLAG, json: JSON_FLAG },
  async run({ args }) {
    const diagnosis = await diagnose(targetFolder(args.target));
    const healthy = diagnosis.findings.every(({ status }) => status !== "broken");
    if (args.json) {
      const times = [...diagnosis.lastFired].map(([event, at]) => [event, at ? new Date(at).toISOString() : null]);
      const findings = diagnosis.findings.map((finding) => ({
        ...finding,
        client: finding.client ?? null,
        fix: "fix" in finding ? finding.fix : null,
      }));
      printJson({ version: VERSION, healthy, findings, lastFired: Object.fromEntries(times) });
    } else print(renderReport(diagnosis));
    return healthy ? 0 : 1;
  },
});
