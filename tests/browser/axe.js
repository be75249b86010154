// Returns a function that runs axe on the page as it stands, and gives its violations.
//
// A page is checked on several screens and in two themes, and most of axe's questions have the same
// answer on all of them. So two kinds of answer are remembered, each under all that it depends on:
// - Rules that read only the markup and what is displayed run once for each state of those two.
// - Text that lies on nothing but its own ancestors has the contrast that their colours give it.
//   Once axe has passed such text, it is not asked about other text with the same colours and size.
(axe) => {
  const MARKUP_RULE = /^(aria-(?!hidden)|landmark-|list|duplicate-id|nested-interactive)|-name$/;
  const FIELDS = "input, select, textarea";
  const TEXT_STYLE = [
    "color",
    "font-size",
    "font-weight",
    "text-shadow",
    "-webkit-text-fill-color",
    "-webkit-text-stroke-color",
    "-webkit-text-stroke-width",
  ];
  const markupRules = axe
    .getRules()
    .map((rule) => rule.ruleId)
    .filter((id) => MARKUP_RULE.test(id));
  const markupViolations = new Map(); // by the state of the markup
  const passedLooks = new Set();
  let painted; // the elements that can change the contrast of text, on this screen
  let looks; // by element, on this screen

  const isSeenThrough = (style) =>
    style.backgroundColor === "rgba(0, 0, 0, 0)" &&
    style.opacity === "1" &&
    style.mixBlendMode === "normal" &&
    !(style.zIndex < 0);
  const hasText = (element) =>
    element.matches(FIELDS) ||
    [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const overlap = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const encloses = (a, b) =>
    a.left <= b.left && a.right >= b.right && a.top <= b.top && a.bottom >= b.bottom;

  // Fills `painted`, and returns the state of the markup.
  function survey() {
    // Inline styles count by their effect, and the figure on a running clock does not count.
    let state = document.documentElement.outerHTML.replace(
      / style="[^"]*"|(?<=>)[\d:.]+(?=<)/g,
      "0",
    );
    [painted, looks] = [[], new Map()];
    for (const element of document.querySelectorAll("*")) {
      const style = getComputedStyle(element);
      state += [style.display === "none", style.visibility, style.contentVisibility];
      if (isSeenThrough(style) || !element.checkVisibility()) continue;
      const { backgroundColor, opacity, mixBlendMode, visibility, zIndex } = style;
      const paint = [backgroundColor, opacity, mixBlendMode, visibility, zIndex];
      painted.push({ element, paint, boxes: [...element.getClientRects()] });
    }
    return state;
  }

  // All that the contrast of an element's text depends on, or null if that includes its position.
  function findLook(element) {
    if (element.matches(FIELDS)) return null;
    const text = new Range();
    text.selectNodeContents(element);
    const places = [element.getBoundingClientRect(), text.getBoundingClientRect()];
    const style = getComputedStyle(element);
    const look = TEXT_STYLE.map((name) => style.getPropertyValue(name));
    for (const { element: other, paint, boxes } of painted) {
      if (other.contains(element)) {
        if (!boxes.some((box) => places.every((place) => encloses(box, place)))) return null;
        look.push(paint, other === element);
      } else if (boxes.some((box) => places.some((place) => overlap(box, place)))) {
        return null;
      }
    }
    return JSON.stringify(look);
  }

  function lookOf(element) {
    if (!looks.has(element)) looks.set(element, findLook(element));
    return looks.get(element);
  }

  const contrastRule = axe._audit.rules.find((rule) => rule.id === "color-contrast");
  const contrastCheck = axe._audit.checks["color-contrast"];
  const [{ matches }, { evaluate }] = [contrastRule, contrastCheck];
  contrastRule.matches = (element, ...rest) =>
    hasText(element) && !passedLooks.has(lookOf(element)) && matches(element, ...rest);
  contrastCheck.evaluate = function (element, ...rest) {
    const look = lookOf(element);
    if (passedLooks.has(look)) return true;
    let wasMeasured = false; // axe also passes text that is out of sight
    const data = (found) => {
      wasMeasured = found.contrastRatio > 0;
      this.data(found);
    };
    const verdict = evaluate.call({ ...this, data }, element, ...rest);
    if (verdict === true && wasMeasured && look) passedLooks.add(look);
    return verdict;
  };

  return async () => {
    const state = survey();
    const known = markupViolations.get(state);
    const rules = Object.fromEntries(
      known ? markupRules.map((id) => [id, { enabled: false }]) : [],
    );
    // Axe's own fetching of style sheets misreads `@import`, and no rule that is on needs it.
    const found = await axe.run({ preload: false, resultTypes: [], selectors: false, rules });
    const violations = found.violations.map(({ id, nodes }) => [id, nodes[0].html]);
    if (known) return [...violations, ...known];
    markupViolations.set(
      state,
      violations.filter(([id]) => MARKUP_RULE.test(id)),
    );
    return violations;
  };
};
