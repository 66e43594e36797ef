const marks = [...document.querySelectorAll("a.claim")];
const boxes = [...document.querySelectorAll(".filters input")];
let current = null;

function choose(id) {
  document.querySelector(".chosen")?.classList.remove("chosen");
  document.getElementById(id)?.classList.add("chosen");
  for (const mark of marks) {
    if (mark.hash === `#${id}`) mark.setAttribute("aria-current", "true");
    else mark.removeAttribute("aria-current");
  }
}

function visit(mark) {
  current = mark;
  choose(mark.hash.slice(1));
  mark.focus({ preventScroll: true });
  mark.scrollIntoView({ block: "nearest" });
}

function step(way) {
  const from = current ? marks.indexOf(current) : way > 0 ? -1 : marks.length;
  const ahead = way > 0 ? marks.slice(from + 1) : marks.slice(0, from).reverse();
  const next = ahead.find((mark) => !mark.classList.contains("muted") && mark.hash !== current?.hash);
  if (next) visit(next);
}

function filter() {
  const hidden = boxes.filter((box) => !box.checked).map((box) => box.value);
  for (const mark of marks) {
    const isMuted = hidden.some((verdict) => mark.classList.contains(verdict));
    mark.classList.toggle("muted", isMuted);
    mark.tabIndex = isMuted ? -1 : 0;
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a.claim, a.show");
  if (!link) return;
  event.preventDefault();
  visit(link.matches(".claim") ? link : marks.find((mark) => mark.hash === link.hash));
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j") step(1);
  if (event.key === "k") step(-1);
  if (event.key === "Escape") choose("");
});
document.querySelector("aside button").addEventListener("click", () => choose(""));
for (const box of boxes) box.addEventListener("change", filter);
filter();
