/** Markup that is safe to send. Only this module makes it, so supplied text cannot become any by mistake. */
class Markup {
  constructor(readonly source: string) {}
}

export type Html = Markup;
type Content = Html | string | number | undefined | false | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(render).join("");
  return content === undefined || content === false ? "" : Bun.escapeHTML(String(content));
}

/** A template in which every value is escaped, unless it is markup already. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Markup(parts.map((part, index) => part + render(values[index])).join(""));
}

/** For the page's own style and script. */
export function trusted(source: string): Html {
  return new Markup(source);
}

/** One line, in which only backticks mean anything. */
export function inline(text: string): Html {
  return html`${text.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 1 ? html`<code>${piece}</code>` : piece))}`;
}

function tag(name: string): (children: string) => string {
  return (children) => `<${name}>${children}</${name}>`;
}

function withAddress(label: string, address: string): string {
  return `${label} (<code>${Bun.escapeHTML(address)}</code>)`;
}

/** HTML in it stays text, and links and images show their address instead of loading or following it. */
export function prose(markdown: string): Html {
  const callbacks: Bun.markdown.RenderCallbacks = {
    text: (text) => Bun.escapeHTML(text),
    heading: (children, { level }) => tag(`h${Math.max(level, 2)}`)(children),
    paragraph: tag("p"),
    blockquote: tag("blockquote"),
    code: (children) => tag("pre")(tag("code")(children)),
    codespan: tag("code"),
    list: (children, { ordered, start }) =>
      ordered ? `<ol start="${start ?? 1}">${children}</ol>` : tag("ul")(children),
    listItem: (children, { checked }) => tag("li")(`${checked === undefined ? "" : checked ? "☑ " : "☐ "}${children}`),
    hr: () => "<hr>",
    table: (children) => `<div class="wide"><table>${children}</table></div>`,
    tr: tag("tr"),
    th: tag("th"),
    td: tag("td"),
    strong: tag("strong"),
    emphasis: tag("em"),
    link: (children, { href }) => withAddress(children, href),
    image: (children, { src }) => withAddress(children, src),
  };
  return new Markup(
    Bun.markdown.render(markdown, callbacks, { noHtmlBlocks: true, noHtmlSpans: true, strikethrough: false }),
  );
}
