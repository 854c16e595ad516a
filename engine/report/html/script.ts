/** The page's script. The page reads in full without it; this adds stepping, finding and copying. */
export const SCRIPT = `
const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];

for (const stepper of all(".stepper")) {
  const [frames, steps, moves] = [".frame", "[data-step]", "[data-move]"].map((selector) => all(selector, stepper));
  const controls = stepper.querySelector(".controls");
  let current;
  const show = (wanted) => {
    current = Math.max(0, Math.min(frames.length - 1, wanted));
    frames.forEach((frame, at) => {
      frame.hidden = at !== current;
      steps[at].tabIndex = at === current ? 0 : -1;
      steps[at].setAttribute("aria-current", at === current ? "step" : "false");
    });
    const row = steps[current].parentElement;
    row.scrollLeft = steps[current].offsetLeft - (row.clientWidth - steps[current].offsetWidth) / 2;
    // A button that was really disabled would lose the keyboard's focus.
    for (const move of moves) move.setAttribute("aria-disabled", !frames[current + Number(move.dataset.move)]);
  };
  steps.forEach((step, at) => step.addEventListener("click", () => show(at)));
  for (const move of moves) move.addEventListener("click", () => show(current + Number(move.dataset.move)));
  controls.addEventListener("keydown", (event) => {
    const wanted = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: frames.length }[event.key];
    if (wanted === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(wanted);
    steps[current].focus();
  });
  controls.hidden = frames.length < 2;
  show(frames.length);
}

const filter = document.querySelector(".filter");
const find = (text) => {
  const scenarios = all(".scenario");
  for (const scenario of scenarios) scenario.hidden = !scenario.dataset.name.toLowerCase().includes(text.trim().toLowerCase());
  filter.querySelector("input").value = text;
  filter.querySelector("output").value = text && scenarios.filter(({ hidden }) => !hidden).length + " of " + scenarios.length;
};
if (filter) {
  filter.hidden = false;
  filter.addEventListener("input", ({ target }) => find(target.value));
}

// It only opens. The browser scrolls, and so remembers the place that Back returns to.
const reveal = (hash) => {
  const scenario = all(".scenario").find(({ id }) => "#" + encodeURI(id) === hash);
  if (!scenario) return;
  if (scenario.hidden) find("");
  scenario.open = true;
  setTimeout(() => scenario.querySelector("summary").focus({ preventScroll: true }));
  return scenario;
};
for (const link of all("main a")) link.addEventListener("click", () => reveal(link.hash));
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash)?.scrollIntoView();
for (const summary of all(".scenario > summary")) {
  const { id } = summary.parentElement;
  summary.addEventListener("click", () => history.replaceState(null, "", "#" + (summary.parentElement.open ? "scenarios" : id)));
}

let opened = [];
addEventListener("beforeprint", () => {
  opened = all("details:not([open])");
  for (const details of opened) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of opened) details.open = false;
});

for (const button of all("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const code = button.previousElementSibling;
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}
`;
