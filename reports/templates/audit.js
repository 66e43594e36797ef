const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const marks = all(".paper [data-at]");
const links = all("a[href^='#']");
const boxes = all(".filters input");
const panel = document.querySelector("aside");
const shown = panel.querySelector(".shown");
let current = null;

// A mark links to its card, which serves where scripts are off. Here both lead to the sentence.
const anchorOf = (hash) => hash.replace(/^#(about-)?/, "");
const marksAt = (anchor) => marks.filter((mark) => mark.dataset.at.split(" ").includes(anchor));

function fillPanel(anchor) {
  const card = document.getElementById(`about-${anchor}`);
  const findings = all("#findings .finding").filter((finding) =>
    all("a", finding).some((link) => link.hash === `#${anchor}`),
  );
  shown.replaceChildren(...[card, ...findings].filter(Boolean).map((part) => part.cloneNode(true)));
  for (const part of shown.children) part.removeAttribute("id");
  for (const message of all(".message span:last-child", shown)) {
    message.hidden = message.textContent === card?.querySelector(".reason").textContent;
  }
  panel.scrollTop = 0;
}

function reveal(element) {
  if (element.closest(".muted")) {
    for (const box of boxes) box.checked = true;
    filter();
  }
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

// Without `block`, the page stays where it is.
function show(anchor, block) {
  const own = anchor ? marksAt(anchor) : [];
  for (const mark of marks) mark.ariaCurrent = own.includes(mark) ? "true" : null;
  shown.replaceChildren();
  const target = own[0] ?? document.getElementById(anchor);
  if (!target) return;
  reveal(target);
  if (own.length) {
    current = target;
    fillPanel(anchor);
  }
  if (block) target.scrollIntoView({ block: own.length ? block : "start", inline: "nearest" });
  (own.length ? panel : target).focus({ preventScroll: true });
}

function step(way) {
  const from = current ? marks.indexOf(current) : way > 0 ? -1 : marks.length;
  const ahead = way > 0 ? marks.slice(from + 1) : marks.slice(0, from).reverse();
  const next = ahead.find((mark) => mark.id && !mark.closest(".muted"));
  if (!next) return;
  history.replaceState({}, "", `#${next.id}`);
  show(next.id, "nearest");
}

function close() {
  if (!shown.children.length) return;
  history.replaceState({}, "", location.href.split("#")[0]);
  show("");
  current.focus({ preventScroll: true });
}

function filter() {
  const off = boxes.filter((box) => !box.checked).map((box) => box.value);
  const isOff = (element) => off.some((verdict) => element.classList.contains(verdict));
  for (const mark of marks) {
    mark.classList.toggle("muted", isOff(mark));
    mark.tabIndex = isOff(mark) ? -1 : 0;
  }
  for (const list of all(".lists > details")) list.classList.toggle("muted", isOff(list));
  // From the end, so that a heading knows whether anything is left under it.
  let isHeaded = true;
  for (const block of all(".paper > *").reverse()) {
    const isHeading = block.matches("h2, h3, h4, h5, h6");
    const isKept = isHeading ? !isHeaded || block.matches("h2") : block.querySelector(".claim:not(.muted)");
    if (isKept) isHeaded = isHeading;
    block.classList.toggle("muted", off.length > 0 && !isKept);
  }
}

for (const box of boxes) {
  box.addEventListener("change", () => {
    close();
    filter();
    const isNarrowed = boxes.some((other) => !other.checked);
    for (const other of boxes) {
      const list = document.getElementById(other.value);
      list.open = isNarrowed && other.checked && list.querySelector(".card") !== null;
    }
    const claims = document.getElementById("claims");
    if (claims.getBoundingClientRect().top < 0) claims.scrollIntoView();
  });
}

const keys = { j: () => step(1), k: () => step(-1), Escape: close };
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey || event.altKey)) keys[event.key]?.();
});
document.addEventListener("click", (event) => {
  keys[event.target.closest("aside button")?.value]?.();
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const anchor = anchorOf(link.hash);
  const isMark = marks.includes(link);
  history.replaceState({ link: isMark ? -1 : links.indexOf(link) }, "");
  history.pushState({}, "", `#${anchor}`);
  show(anchor, isMark ? "nearest" : "center");
});
// Back returns to the link that was followed. An address that was typed has no state.
addEventListener("popstate", ({ state }) => {
  const link = links[state?.link];
  show(link ? "" : anchorOf(location.hash), state ? "nearest" : "center");
  if (!link) return;
  reveal(link);
  link.focus({ preventScroll: true });
  requestAnimationFrame(() => link.scrollIntoView({ block: "nearest" }));
});
addEventListener("load", () => show(anchorOf(location.hash), "center"));

// For browsers whose style sheets cannot unfold <details>.
addEventListener("beforeprint", () => {
  const folded = all("details:not([open])");
  for (const fold of folded) fold.open = true;
  addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)), { once: true });
});
