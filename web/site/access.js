// Keyboard and screen-reader access for what the theme leaves out.

const MAY_SCROLL = ".math, article pre, .pst-scrollable-table-container, .up-scroll";

// Whatever scrolls sideways must take the focus, or the keyboard cannot scroll it.
function focusScrollers() {
  const observer = new ResizeObserver((entries) => {
    const scrolling = entries.map(({ target }) => [target, target.scrollWidth > target.clientWidth + 1]);
    for (const [target, scrolls] of scrolling) {
      if (scrolls) target.tabIndex = 0;
    }
  });
  document.fonts.ready.then(() => {
    for (const box of document.querySelectorAll(MAY_SCROLL)) observer.observe(box);
  });
}

function nameThemeButtons() {
  for (const control of document.querySelectorAll("button:not([aria-label])")) {
    const name = control.title || control.dataset.bsOriginalTitle || control.dataset.tooltip;
    if (name && !control.textContent.trim()) control.ariaLabel = name;
  }
  // Its label hides the shortcut that the button shows.
  for (const search of document.querySelectorAll(".search-button-field")) search.ariaLabel = null;
}

export function improveAccess() {
  focusScrollers();
  addEventListener("load", nameThemeButtons);
}
