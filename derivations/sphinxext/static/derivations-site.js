// Furo opens its two drawers with labels of hidden checkboxes, which a keyboard cannot reach.
for (const [id, name, selector] of [
  ["__navigation", "Menu", ".sidebar-drawer"],
  ["__toc", "Contents of this page", ".toc-drawer"],
]) {
  const box = document.getElementById(id);
  const drawer = document.querySelector(selector);
  const handles = [...document.querySelectorAll(`label[for=${id}]:not(.overlay)`)];
  const open = (isOpen) => {
    box.checked = isOpen;
    handles.forEach((handle) => (handle.ariaExpanded = isOpen));
    (isOpen ? drawer.querySelector("a") : handles.find((handle) => handle.offsetParent))?.focus();
  };
  for (const handle of handles) {
    Object.assign(handle, { tabIndex: 0, role: "button", ariaLabel: name, ariaExpanded: false });
    handle.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      open(!box.checked);
    });
  }
  box.addEventListener("change", () => open(box.checked));
  document.addEventListener("keydown", (event) => event.key === "Escape" && box.checked && open(false));
  // The drawer covers the page, so it closes when the focus moves on.
  drawer.addEventListener("focusout", ({ relatedTarget: next }) => {
    if (box.checked && next && !drawer.contains(next)) open(false);
  });
}
