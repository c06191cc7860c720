import type { Handlers } from "../project/rule.ts";
import { advise } from "../project/verdict.ts";

/** The user's own words are at the ends of a long prompt, and a pasted log is in the middle. */
const END_LENGTH = 1500;

const HIDDEN_CAUSE = [
  /\broot[- ]caus|\brace condition|\bdead-?lock|\bmemory leak|\bleaks? memory|\bheisenbug|\bdata corruption/,
  /\b(?:intermittent(?:ly)?|flak(?:y|iness)|non-?deterministic(?:ally)?|sporadic(?:ally)?)\b/,
  /\b(?:randomly|sometimes|occasionally|keeps?) (?:fail|crash|hang|break|freez|tim(?:es?|ing) out)/,
  /\b(?:fails?|crash(?:es)?|hangs?|breaks?|happens?) (?:randomly|at random|sometimes|only (?:in|on|under|when|after) )/,
  /\bwhy\b[^.?!\n]{0,80}\b(?:fail(?:s|ed|ing)?|crash(?:es|ed|ing)?|hang(?:s|ing)?|broken?|leak(?:s|ing)?|so slow|not work|only (?:when|after))/,
  /\b(?:(?:figure|work|find) out|investigate|debug|diagnose|no idea|(?:can'?t|cannot|don'?t) (?:know|understand|see)|(?:nobody|no one) knows) why\b|\bget to the bottom of/,
  /\bwhat(?:'s| is) causing\b|\b(?:find|track down) the cause\b|\bthe bug is back\b/,
  /\bstill (?:fail|crash|hang|broken|happen|(?:does ?n[o']t|not|isn'?t) work)|\bfix (?:did ?n[o']t|does ?n[o']t) (?:work|help)/,
  /\b(?:should (?:work|have worked|have fixed it)|(?:works?|pass(?:es)?) (?:fine )?(?:locally|on my machine|in dev\w*)),? but\b/,
  /根本原因|根因|死锁|竞态|内存泄[漏露]|偶发|间歇性|为什么.{0,30}(?:失败|崩溃|报错|卡)|还是(?:不行|失败|报错)/,
];

const DESIGN_CHOICE = [
  /\btrade-?offs?\b|\bpros and cons\b|\b(?:design|architectur\w+) (?:decision|choice|options)|\bre-?architect/,
  /\b(?:design|redesign|rethink|propose|choose)\b[^.?!\n]{0,40}\barchitecture\b|\b(?:re)?design an? (?:[\w-]+ ){0,3}(?:schema|system|protocol|data model)\b/,
  /\b(?:which|what) (?:approach|architecture|design) (?:should|is best)|\b(?:best|right) (?:approach|architecture|strategy) (?:to|for)\b/,
  /\bshould (?:we|i) (?:use|pick|choose|adopt|go with)\b[^?!\n]{1,60}\b(?:or|vs\.?|versus) [^?!\n]{1,40}\bfor\b/,
  /\bhow should (?:we|i) (?:structure|architect|design|model|split)\b|\bcompare\b[^.?!\n]{0,30}\b(?:approaches|architectures|designs)\b/,
  /\b(?:help (?:me|us)|need to) (?:decide|choose)\b|\b(?:is it|which is) better\b[^?!\n]{1,80}\bor\b/,
  /\bthink (?:hard|deeply|carefully)\b|\bultrathink\b|\bdeep-?think\b/,
  /架构(?:设计|选型|决策)|技术选型|权衡|应该选哪|设计一[个套].{0,20}架构/,
];

/** A plain order or a known cause, up to the end of its clause: the user has done the thinking. */
const DECIDED = [
  /(?:^|[.!?\n] *)(?:please )?(?:add|write|commit|rename|remove|delete|mark|skip|disable)\b.*?(?=[,;:.!?]| and | then | to (?:find|see) |$)/gm,
  /\broot cause (?:was|is) (?:the|an?|that) |\b(?:flaky|keeps failing)\b[^.?!\n]{0,30}\b(?:skip|re-?run|ignore|because)\b/g,
];

const LIBRARY =
  "react|next\\.?js|vue|nuxt|angular|svelte(?:kit)?|vite|webpack|tailwind(?: ?css)?|bootstrap|eslint|typescript|node(?:\\.?js)?|" +
  "express|prisma|python|django|flask|fastapi|pydantic|numpy|pandas|sqlalchemy|pytorch|rails|spring boot|java|\\.net|laravel|flutter|" +
  "kubernetes|terraform|postgres(?:ql)?";
const SERVICE =
  "stripe|openai|anthropic|claude|gemini|github|gitlab|slack|twilio|aws|s3|azure|google(?: \\w+)?|graph|shopify|" +
  "firebase|supabase|cloudflare|salesforce|jira|notion|discord|paypal|vercel|netlify|heroku|auth0|gcp|datadog|sentry";

const CALLS_FOR_SOURCES = [
  /\b(?:latest|newest|current|recent|new)\b(?: [\w.-]+){0,2} (?:versions? of|sdk|lts|api (?:from|of|version)|stable|major version)\b/,
  /\b(?:latest|newest)\b(?: [\w.-]+){0,2} (?:version|release|api|docs|documentation)\b|\bcurrent (?:\w+ )?(?:api|syntax) for\b/,
  /\b(?:upgrad|migrat|bump|port)\w*\b[^?!\n]{0,60}\b(?:to|from) (?:version \d|v\d|(?:the )?latest\b)|\b(?:upgrade|update|bump) (?:\w+ ){0,2}dependencies\b/,
  /\bupdate \S+ to (?:version \d|v\d|(?:the )?latest\b)|\bhow (?:do|can) (?:i|we)\b[^?!\n]{0,60} the (?!rest|public|internal|admin)\w+ (?:api|sdk)\b/,
  /\bbreaking changes? (?:in|of|between|since)\b|\b(?:is|was|been|are)\b[^?!\n]{0,40}\bdeprecated(?: (?:in|since)\b|[^.!\n]{0,30}\?)/,
  /\b(?:which|what) version of\b|\bwhat(?:'s| is| has)? (?:new|changed) in [\w.]+ v?\d/,
  new RegExp(`(?:^|[^\\w./-])(?:${LIBRARY})(?: v?|@| to v?(?=\\d+\\.\\d))\\d{1,2}\\b`),
  new RegExp(`\\b(?:latest|newest|upgrad\\w+(?: to)?) (?:${LIBRARY})(?!\\w)`),
  new RegExp(
    `\\b(?:${SERVICE})(?:'s)? (?:\\w+ )?(?:apis?(?! (?:key|token))|sdk|console|portal|dashboard|settings page)\\b`,
  ),
  /\b(?:entra|intune|okta|azure (?:ad|active directory)|google workspace|(?:microsoft|office) 365|exchange online|(?:in|from|using) (?:the )?(?:\w+ ){0,2}admin console|admin cent(?:er|re))\b/,
  /最新(?:的)?(?:版|api|文档|sdk)|升级到|已?弃用|管理(?:控制台|中心)|云控制台|(?:api|sdk) ?怎么(?:调用|用)/,
];

/** Versions that are the project's own, and names of a language or a thing rather than of a release. */
const NOT_A_RELEASE = [
  /\b(?:versions?|release) of (?:this|that|my|our|the (?:file|function|code|branch|script|doc))/g,
  /\bpython 3(?![.\d])|\b(?:the|an?|this|each) node \d/g,
];

const HINTS = [
  {
    id: "hint-deepthink",
    signs: [...HIDDEN_CAUSE, ...DESIGN_CHOICE],
    ignored: DECIDED,
    line: "This may have a hidden cause or a real design choice. If so, use the fable-deepthink skill before you edit.",
  },
  {
    id: "hint-sources",
    signs: CALLS_FOR_SOURCES,
    ignored: NOT_A_RELEASE,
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

/**
 * A slash command has chosen its way, a document with headings is an approved plan or a template, and a role or a tag at
 * the start means that a program wrote the prompt.
 */
const NOT_TYPED =
  /^\s*(?:\/[\w:-]+(?:\s|$)|<[a-z][\w-]*[ >]|(?:You are|Act as) (?:an?|the) |Implement the following plan)|(?:^|\n)#{1,3} \S[^\n]*\n\r?\n|\n#{2,3} \S/;

/** The ids of the hints that a prompt calls for. */
export function hintsFor(prompt: string): string[] {
  if (NOT_TYPED.test(prompt.slice(0, END_LENGTH))) return [];
  const words = ownWords(prompt);
  return HINTS.filter(({ signs, ignored }) => {
    const rest = ignored.reduce((text, pattern) => text.replace(pattern, " "), words);
    return signs.some((sign) => sign.test(rest));
  }).map(({ id }) => id);
}

export default {
  UserPromptSubmit({ prompt, sender, client }, { journal }) {
    const wanted =
      sender === "user" ? hintsFor(prompt).filter((id) => client.hasAgents || id !== "hint-deepthink") : [];
    return HINTS.filter(({ id }) => wanted.includes(id) && journal.firstTime(id)).map(({ id, line }) =>
      advise(line, id),
    );
  },
} satisfies Handlers;
