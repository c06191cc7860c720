import { isTaskNotification } from "../claude/notification.ts";
import type { Handlers } from "../project/rule.ts";
import { advise } from "../project/verdict.ts";

/** The user's own words are at the ends of a long prompt, and a pasted log is in the middle. */
const END_LENGTH = 1500;

const CALLS_FOR_DEPTH = [
  /\broot[- ]caus|\brace condition|\bdead-?lock|\bmemory leak|\bleaks? memory|\bheisenbug|\bdata corruption/,
  /\b(?:intermittent(?:ly)?|flak(?:y|iness)|non-?deterministic(?:ally)?|sporadic(?:ally)?)\b/,
  /\b(?:randomly|sometimes|occasionally|keeps?) (?:fail|crash|hang|break|freez|tim(?:es|ing) out)/,
  /\b(?:fails?|crash(?:es)?|hangs?|breaks?|happens?) (?:randomly|at random|sometimes|only (?:in|on|under) )/,
  /\bwhy\b[^.?!\n]{0,80}\b(?:fail(?:s|ed|ing)?|crash(?:es|ed|ing)?|hang(?:s|ing)?|broken?|leak(?:s|ing)?|so slow|not work)/,
  /\b(?:can'?t|cannot|don'?t) (?:figure out|work out|understand|see) why|\bno idea why/,
  /\bstill (?:fail|crash|hang|broken|happen|(?:does ?n[o']t|not|isn'?t) work)|\bfix (?:did ?n[o']t|does ?n[o']t) (?:work|help)/,
  /\bshould (?:work|have worked|have fixed it),? but\b/,
  /\btrade-?offs?\b|\bpros and cons\b|\b(?:design|architectur\w+) (?:decision|choice|options)|\bre-?architect/,
  /\b(?:design|redesign|rethink|propose|choose)\b[^.?!\n]{0,40}\barchitecture\b|\b(?:which|what) (?:approach|architecture|design) (?:should|is best)/,
  /\bshould (?:we|i) (?:use|pick|choose|adopt|go with)\b[^?!\n]{1,60}\b(?:or|vs\.?|versus) [^?!\n]{1,40}\bfor\b/,
  /\bthink (?:hard|deeply|carefully) about\b/,
  /根本原因|根因|死锁|竞态|内存泄[漏露]|偶发|间歇性|架构(?:设计|选型|决策)|技术选型|权衡|为什么.{0,30}(?:失败|崩溃|报错|卡)|还是(?:不行|失败|报错)/,
];

const LIBRARY =
  "react|next(?:\\.?js)?|vue|nuxt|angular|svelte(?:kit)?|vite|webpack|tailwind(?: ?css)?|bootstrap|eslint|typescript|node(?:\\.?js)?|" +
  "express|prisma|python|django|flask|fastapi|pydantic|numpy|pandas|sqlalchemy|pytorch|rails|spring boot|java|\\.net|laravel|flutter|" +
  "kubernetes|terraform|postgres(?:ql)?";
const SERVICE =
  "stripe|openai|anthropic|claude|gemini|github|gitlab|slack|twilio|aws|s3|azure|google(?: \\w+)?|graph|shopify|" +
  "firebase|supabase|cloudflare|salesforce|jira|notion|discord|paypal";

const CALLS_FOR_SOURCES = [
  /\b(?:latest|newest|current|recent|new)\b(?: [\w.-]+){0,2} (?:versions? of (?!(?:the|this|that|my|our) (?:file|function|code|branch|script|doc))|(?:sdk|lts)\b|api (?:for|of|version|docs)|stable\b|major version)/,
  /\b(?:latest|newest)\b(?: [\w.-]+){0,2} (?:version|release|api|docs|documentation)\b(?! of (?:the|this|that|my|our)\b)/,
  /\b(?:upgrad|migrat|updat|bump|port)\w*\b[^?!\n]{0,60}\b(?:to|from) (?:version |v)\d|\b(?:upgrade|update|bump) (?:\w+ ){0,2}dependencies\b/,
  /\bbreaking changes? (?:in|of|between|since)\b|\b(?:is|was|been|are)\b[^?!\n]{0,40}\bdeprecated\b|\bwhich version of\b/,
  new RegExp(
    `(?:^|[^\\w./-])(?:${LIBRARY})(?<!next)(?: v?|@)\\d{1,2}\\b|\\b(?:latest|newest|upgrad\\w+(?: to)?) (?:${LIBRARY})(?!\\w)`,
  ),
  new RegExp(`\\b(?:${SERVICE})(?:'s)? (?:\\w+ )?(?:apis?|sdk|console|portal|dashboard)\\b`),
  /\b(?:entra|intune|okta|azure (?:ad|active directory)|google workspace|(?:microsoft|office) 365|exchange online|admin (?:console|cent(?:er|re)))\b/,
  /最新(?:的)?(?:版|api|文档|sdk)|升级到|已?弃用|管理(?:控制台|中心)/,
];

const HINTS = [
  {
    id: "hint-deepthink",
    signs: CALLS_FOR_DEPTH,
    line: "This may have a hidden cause or a real design choice. If so, use the fable-deepthink skill before you edit.",
  },
  {
    id: "hint-sources",
    signs: CALLS_FOR_SOURCES,
    line: "Versions, APIs and admin consoles change after training. Check current sources (official docs, the installed version) before you rely on memory.",
  },
];

function ownWords(prompt: string): string {
  const ends = prompt.length > 2 * END_LENGTH ? `${prompt.slice(0, END_LENGTH)}\n${prompt.slice(-END_LENGTH)}` : prompt;
  // Code and file names are not what the user is asking for.
  return ends
    .replace(/```.*?(?:```|$)|`[^`\n]*`/gs, " ")
    .replace(/(?<!\S)\S*\/\S*\.\w+/g, " ")
    .replaceAll("’", "'")
    .toLowerCase();
}

/** The ids of the hints that a prompt calls for. With a slash command, the user has already chosen the way. */
export function hintsFor(prompt: string): string[] {
  if (isTaskNotification(prompt) || /^\s*\/[\w:-]+(\s|$)/.test(prompt)) return [];
  const words = ownWords(prompt);
  return HINTS.filter(({ signs }) => signs.some((sign) => sign.test(words))).map(({ id }) => id);
}

export default {
  UserPromptSubmit({ prompt }, { journal }) {
    const wanted = hintsFor(prompt);
    return HINTS.filter(({ id }) => wanted.includes(id) && journal.firstTime(id)).map(({ id, line }) =>
      advise(line, id),
    );
  },
} satisfies Handlers;
