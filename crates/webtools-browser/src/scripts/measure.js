/**
 * How much text a page has, and whether it says that more is coming.
 *
 * @param {string | null} source A page as it was served, to measure in place of the live one.
 */
// biome-ignore lint/correctness/noUnusedVariables: the browser is given this function to call.
function measure(source) {
  const CODE = /^(script|style|noscript|template|title)$/;
  const WAITING_CLASS = /spinner|skeleton|shimmer|(^|[\s_-])load(er|ing)($|[\s_-])/i;
  const WAITING_WORDS =
    /^(loading|please wait|chargement|ca(rg|rreg)ando|caricamento|wird geladen|загрузка|(正在)?加载|読み込み中|로딩).{0,30}$/i;
  /** A spinner or a skeleton has no more text. On a larger element the class is only a state. */
  const LONGEST_LABEL = 60;
  /** In pixels. A line across the top only mirrors the requests, and lingers after them. */
  const THIN_BAR = 3;

  /** @param {Element} element */
  const signalsWaiting = (element) =>
    element.getAttribute("aria-busy") === "true" ||
    (element.getAttribute("role") === "progressbar" && !element.hasAttribute("aria-valuenow")) ||
    (WAITING_CLASS.test(element.getAttribute("class") ?? "") &&
      (element.textContent ?? "").trim().length <= LONGEST_LABEL);
  /** @param {Element} element */
  const isSeen = (element) =>
    source === null && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

  let chars = 0;
  let isWaiting = false;
  /** @type {Node[]} */
  const roots = [source === null ? document : new DOMParser().parseFromString(source, "text/html")];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.nodeType === Node.TEXT_NODE) {
        const parent = node.parentElement;
        const text = CODE.test(parent?.localName ?? "") ? "" : (node.nodeValue ?? "").trim();
        chars += text.length;
        isWaiting ||= parent !== null && WAITING_WORDS.test(text) && isSeen(parent);
      } else if (node.nodeType === Node.ELEMENT_NODE) {
        const element = /** @type {HTMLIFrameElement} */ (node);
        const inner = element.shadowRoot ?? element.contentDocument;
        if (inner && element.localName !== "form") roots.push(inner);
        isWaiting ||=
          signalsWaiting(element) &&
          isSeen(element) &&
          element.getBoundingClientRect().height > THIN_BAR;
      }
    }
  }
  return { chars, isParsed: document.readyState !== "loading", isWaiting };
}
