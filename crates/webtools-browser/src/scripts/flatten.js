/**
 * Writes the page as a person sees it composed, as HTML that needs no script or style sheet.
 *
 * Shadow roots, slots and same-origin frames stand in their places. What is not shown gets `hidden`
 * and is not dropped, since the converter keeps what one click would open.
 *
 * @param {number} limit The most characters to write.
 */
// biome-ignore lint/correctness/noUnusedVariables: the browser is given this function to call.
function flatten(limit) {
  const VOID = /^(area|base|br|col|embed|frame|hr|img|input|link|meta|param|source|track|wbr)$/;
  const UNWRITTEN = /^(script|style|noscript|template|noembed|noframes)$/;
  const DATA_SCRIPT = /^(application\/ld\+json|math\/)/i;
  const TABLE_FRAME = /^(table|thead|tbody|tfoot|tr)$/;
  const TABLE_PART = /^(caption|col|colgroup|thead|tbody|tfoot|tr|th|td)$/;
  const PHRASE = /^(a|b|button|code|em|i|label|small|span|strong|time)$/;
  const PLAIN_NAME = /^[a-z][\w:.-]*$/i;
  const NO_GENERATED_TEXT = /^(html|body|img|input|br|iframe|select|table|thead|tbody|tfoot|tr)$/;
  const MEANINGFUL = /[\p{L}\p{N}\p{Sc}%✓✔✗✘★☆▲▼]/u;
  const SETTLED_STYLES = /(visibility|(background-)?color)\s*:|display\s*:\s*none/gi;
  const TRANSPARENT = "rgba(0, 0, 0, 0)";
  /** In pixels. A drawer that waits beside the page is nearer than this. */
  const FAR_OFF = -500;

  /**
   * @typedef {object} Place What the nodes inside an element need to know of it.
   * @property {string} tag The tag that was written for it.
   * @property {CSSStyleDeclaration | null} style
   * @property {boolean} isHidden Whether it or an element around it was found to be hidden.
   */

  /**
   * A form's fields replace its properties of the same name, so these are read from the prototype.
   *
   * @template {keyof Element} Name
   * @param {Element} element
   * @param {Name} name
   * @returns {Element[Name]}
   */
  const own = (element, name) => Reflect.get(Element.prototype, name, element);

  /** @param {string} text */
  const escaped = (text) =>
    text.slice(0, limit).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");

  /** @param {Element} element */
  const isVisible = (element) => getComputedStyle(element).visibility === "visible";

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Place} outer
   */
  function isHidden(element, style, outer) {
    if (style.display === "none") return true;
    if (style.visibility !== "visible" && outer.style?.visibility === "visible") {
      return !Array.from(element.querySelectorAll("*")).some(isVisible);
    }
    // Inside what is hidden, nothing has a size or a place.
    if (outer.isHidden || /^(inline|contents)$/.test(style.display)) return false;
    const clips = /hidden|clip/.test(style.overflowY) && !isForScreenReaders(style);
    const isPlaced = /absolute|fixed/.test(style.position);
    if (!clips && !isPlaced) return false;
    const { width, height, right, bottom } = element.getBoundingClientRect();
    const isOffPage = right + scrollX < FAR_OFF || bottom + scrollY < FAR_OFF;
    return (clips && (height === 0 || width === 0)) || (isPlaced && isOffPage);
  }

  /** @param {CSSStyleDeclaration} style */
  function isForScreenReaders(style) {
    const isClipped = style.getPropertyValue("clip") !== "auto" || style.clipPath !== "none";
    return isClipped && Number.parseFloat(style.height) <= 1;
  }

  /**
   * Whether something other than a background colour may be painted behind an element's text, which
   * is then legible in any colour.
   *
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  function hasBackdrop(element, style) {
    const isLayer = (/** @type {string} */ side) => {
      const { content, position } = getComputedStyle(element, side);
      return content !== "none" && position === "absolute";
    };
    const paints = [style.backgroundImage, style.textShadow];
    return paints.some((it) => it !== "none") || ["::before", "::after"].some(isLayer);
  }

  /**
   * The computed styles that bear on what the text means, as the converter would read them inline.
   *
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {Place} outer
   */
  function tellingStyles(tag, style, outer) {
    const isPhrase = PHRASE.test(tag) || tag.includes("-");
    const hasMargin = () =>
      [style.marginLeft, style.marginRight].some((it) => Number.parseFloat(it) >= 3);
    const keepsSpaces =
      style.whiteSpace.startsWith("pre") && style.whiteSpace !== outer.style?.whiteSpace;
    const mayFadeIn = () =>
      style.transitionDuration !== "0s" ||
      style.animationName !== "none" ||
      style.transform !== "none";
    return [
      /flex/.test(style.display) && "display:flex",
      /grid/.test(style.display) &&
        `display:grid;grid-template-columns:${style.gridTemplateColumns}`,
      tag === "ol" && `list-style-type:${style.listStyleType}`,
      isPhrase &&
        /^(super|sub)$/.test(style.verticalAlign) &&
        `vertical-align:${style.verticalAlign}`,
      isPhrase && (style.display === "block" || hasMargin()) && "display:block",
      style.textDecorationLine.includes("line-through") && "text-decoration:line-through",
      keepsSpaces && "white-space:pre",
      keepsSpaces && style.fontFamily.includes("monospace") && "font-family:monospace",
      style.color !== outer.style?.color && `color:${style.color}`,
      style.backgroundColor !== TRANSPARENT && `background-color:${style.backgroundColor}`,
      /absolute|fixed/.test(style.position) && "position:absolute",
      style.opacity === "0" && !mayFadeIn() && "opacity:0",
      style.position === "absolute" &&
        isForScreenReaders(style) &&
        "clip:rect(0,0,0,0);overflow:hidden;height:1px",
    ].filter(Boolean);
  }

  /**
   * Scripts build trees that a parser would take apart, so some tags change. None means only the
   * children are written.
   *
   * @param {Element} element
   * @param {CSSStyleDeclaration | null} style
   * @param {Place} outer
   */
  function tagFor(element, style, outer) {
    const name = own(element, "localName");
    if (name === "slot") return "";
    if (TABLE_FRAME.test(outer.tag) && !TABLE_PART.test(name)) {
      if (style?.display === "table-row") return "tr";
      return outer.tag === "tr" && !element.querySelector("td, th") ? "td" : "";
    }
    if (/^(xmp|listing|plaintext)$/.test(name)) return "pre";
    // Swagger UI sets its version in the title so, which would make that no heading.
    if (name === "pre" && element.closest("h1, h2, h3")) return "span";
    // A highlighter's line, with no line break but its style.
    const isLine = name === "span" && style?.display === "block" && /^(pre|code)$/.test(outer.tag);
    if (isLine && element.closest("pre")) return "div";
    const holdsBlocks = name === "p" && element.querySelector("div, p, ul, ol, table, pre");
    if (holdsBlocks || framedBody(element) || name === "frameset") return "div";
    // A component that is laid out as a block. MathJax's are known by their names.
    const isComponent = name.includes("-") && !name.startsWith("mjx-");
    if (isComponent && /^(block|flex|grid|flow-root)$/.test(style?.display ?? "")) return "div";
    return PLAIN_NAME.test(name) ? name : "span";
  }

  /** @param {Element} element */
  function framedBody(element) {
    const isFrame = /^i?frame$/.test(own(element, "localName"));
    const body = isFrame ? /** @type {HTMLIFrameElement} */ (element).contentDocument?.body : null;
    return body?.hasChildNodes() ? body : null;
  }

  /**
   * The words or the sign that a style sheet puts before or after an element's own text.
   *
   * @param {Element} element
   * @param {"::before" | "::after"} side
   * @param {Place} place
   * @returns {Text[]}
   */
  function generatedText(element, side, place) {
    if (!place.style || place.isHidden || NO_GENERATED_TEXT.test(place.tag)) return [];
    const style = getComputedStyle(element, side);
    const text = /^"([^"\\]+)"$/.exec(style.content)?.[1];
    const parent = own(element, "parentElement");
    if (!text || !parent) return [];
    const ownText = Reflect.get(Node.prototype, "textContent", element)?.trim();
    const fillsCell = !ownText && [place.tag, own(parent, "localName")].includes("td");
    const isShown =
      style.display !== "none" &&
      style.visibility === "visible" &&
      style.opacity !== "0" &&
      style.fontSize !== "0px";
    // An icon font draws a letter as a picture, and an effect draws an element's own text again.
    const isOrnament = style.fontFamily !== getComputedStyle(parent).fontFamily || text === ownText;
    // A listing's prompts are not its code, and "Show more" says nothing once all is shown.
    const isControl = own(element, "closest").call(element, "pre, code, summary, [aria-expanded]");
    if (!isShown || isOrnament || isControl || !(fillsCell || MEANINGFUL.test(text))) return [];
    return [new Text(/^[\p{Sc}%]+$/u.test(text) ? text : ` ${text} `)];
  }

  /**
   * @param {Element} element
   * @returns {ArrayLike<Node>}
   */
  function childrenOf(element) {
    const name = own(element, "localName");
    const assigned =
      name === "slot" ? /** @type {HTMLSlotElement} */ (element).assignedNodes?.() : null;
    if (assigned?.length) return assigned;
    if (name === "textarea") return [new Text(/** @type {HTMLTextAreaElement} */ (element).value)];
    const inner = own(element, "shadowRoot") ?? framedBody(element);
    return inner?.childNodes ?? (name === "iframe" ? [] : own(element, "childNodes"));
  }

  /** @param {Element} element */
  function attributesOf(element) {
    const attributes = new Map(Array.from(own(element, "attributes"), (it) => [it.name, it.value]));
    for (const name of ["hidden", "srcdoc"]) attributes.delete(name);
    // A frame has a base of its own, and the page's may be relative to where it no longer is.
    const base = own(element, "baseURI");
    for (const name of own(element, "ownerDocument") === document ? [] : ["href", "src"]) {
      const address = attributes.get(name);
      if (address && URL.canParse(address, base)) attributes.set(name, new URL(address, base).href);
    }
    if (element instanceof HTMLBaseElement) attributes.set("href", base);
    if (own(element, "localName") === "input") {
      attributes.delete("checked");
      if (/** @type {HTMLInputElement} */ (element).checked) attributes.set("checked", "");
    }
    if (own(element, "localName") === "option") {
      attributes.delete("selected");
      const { selected, index } = /** @type {HTMLOptionElement} */ (element);
      // The first option counts as selected when none is.
      if (selected && index > 0) attributes.set("selected", "");
    }
    return attributes;
  }

  /**
   * @param {Element} element
   * @param {Place} outer
   * @returns {{ start: string, end: string, inner: Place }}
   */
  function tagsOf(element, outer) {
    const isInHead = own(element, "localName") === "head" || outer.tag === "head";
    const style = isInHead ? null : getComputedStyle(element);
    const tag = tagFor(element, style, outer);
    const hides = style !== null && isHidden(element, style, outer);
    const inner = { tag: tag || outer.tag, style, isHidden: hides || outer.isHidden };
    if (!tag) return { start: "", end: "", inner };

    const attributes = attributesOf(element);
    const styles = style ? tellingStyles(tag, style, outer) : [];
    if (style && !inner.isHidden && hasBackdrop(element, style)) {
      styles.push("background-image:url()");
    }
    // Its colours and whether it is seen have been computed, whatever its own style says.
    const inline = attributes.get("style")?.replace(SETTLED_STYLES, "") ?? "";
    if (attributes.has("style") || styles.length > 0)
      attributes.set("style", [inline, ...styles].join(";"));
    if (hides) attributes.set("hidden", "");
    const written = Array.from(attributes, ([name, value]) =>
      PLAIN_NAME.test(name) ? ` ${name}="${escaped(value)}"` : "",
    );
    return { start: `<${tag}${written.join("")}>`, end: VOID.test(tag) ? "" : `</${tag}>`, inner };
  }

  /**
   * @param {string} text
   * @param {Place} place
   */
  function textOf(text, { style, isHidden }) {
    const isUnseen =
      !isHidden && style && (style.visibility !== "visible" || style.fontSize === "0px");
    return isUnseen ? " " : escaped(text);
  }

  /**
   * Metadata and formulas are kept in scripts.
   *
   * @param {Element} element
   */
  function dataOf(element) {
    const type = element.getAttribute("type") ?? "";
    if (element.localName !== "script" || !DATA_SCRIPT.test(type)) return "";
    const data = (element.textContent ?? "").replace(/<(?=\/?script|!--)/gi, "< ");
    return `<script type="${escaped(type)}">${data}</script>`;
  }

  let html = "<!doctype html>";
  /** @type {(string | [Node, Place])[]} */
  const stack = [
    [document.documentElement ?? new Text(), { tag: "", style: null, isHidden: false }],
  ];
  for (let next = stack.pop(); next !== undefined && html.length <= limit; next = stack.pop()) {
    if (typeof next === "string") {
      html += next;
      continue;
    }
    const [node, place] = next;
    const type = Reflect.get(Node.prototype, "nodeType", node);
    if (type === Node.TEXT_NODE) html += textOf(node.nodeValue ?? "", place);
    if (type !== Node.ELEMENT_NODE) continue;
    const element = /** @type {Element} */ (node);
    if (UNWRITTEN.test(own(element, "localName"))) {
      html += dataOf(element);
      continue;
    }
    const { start, end, inner } = tagsOf(element, place);
    // With no tag to mark, what is hidden can only be left out.
    if (!start && inner.isHidden && !place.isHidden) continue;
    html += start;
    stack.push(end);
    const children = [
      ...generatedText(element, "::before", inner),
      ...Array.from(childrenOf(element)),
      ...generatedText(element, "::after", inner),
    ];
    for (const child of children.reverse()) stack.push([child, inner]);
  }
  return {
    url: location.href,
    html: html.slice(0, limit).toWellFormed(),
    isCut: html.length > limit,
  };
}
